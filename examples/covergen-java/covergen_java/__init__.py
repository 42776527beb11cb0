"""Java for covergen: Maven, JUnit 5 and JaCoCo."""

"""PHP for covergen: PHPUnit 9 and pcov."""

"""`python -m covergen_driver.for_unittest ARGUMENTS` runs `python ARGUMENTS` under the driver."""

from .running import main

main()

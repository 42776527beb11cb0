"""`python -m covergen_driver.for_django ARGUMENTS` runs `python ARGUMENTS` under the driver."""

from ..for_unittest.running import main
from . import runner

runner.install()
main(runner.in_djangos_order)

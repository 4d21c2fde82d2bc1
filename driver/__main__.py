import sys

from eggcrate._cli import main

sys.exit(main())

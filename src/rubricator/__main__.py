import sys

from rubricator.cli import main

sys.exit(main())

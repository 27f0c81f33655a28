from texelier.cli import main

raise SystemExit(main())

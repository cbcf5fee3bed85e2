from rootdex.cli.app import main

main()

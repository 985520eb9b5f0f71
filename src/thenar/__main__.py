from thenar.cli.app import main

main()

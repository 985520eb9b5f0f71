from thenar.cli import main

main()

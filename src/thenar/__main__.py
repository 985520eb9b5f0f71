from thenar.cli.app import main

if __name__ == "__main__":  # the service's worker processes load this file too
    main()

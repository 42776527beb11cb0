from covergen_core.cli.main import main

main()

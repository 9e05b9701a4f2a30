from lexalign.cli.main import main

main()

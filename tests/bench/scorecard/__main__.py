from bench.scorecard.cli import main

main()

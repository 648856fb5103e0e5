"""Running one command's module without the rest of the command line."""

import argparse


def run_module(module, *words, command=()):
    parser = argparse.ArgumentParser()
    module.configure(parser)
    args = parser.parse_args([str(word) for word in words])
    args.command = list(command)
    return module.run(args)

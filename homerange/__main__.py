import gc

from homerange.cli import main

if __name__ == "__main__":
    # The libraries hold so many objects that sweeping them, again and again and once more at the
    # exit, would take a tenth of a short run.
    gc.set_threshold(20_000)
    try:
        main(prog_name="homerange")
    finally:
        gc.freeze()

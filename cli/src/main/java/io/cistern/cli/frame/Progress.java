package io.cistern.cli.frame;

import io.cistern.output.TerminalText;
import java.io.PrintWriter;
import java.util.concurrent.TimeUnit;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/** A progress bar: redrawn on a terminal, and a line now and then in a log. Thread-safe. */
public final class Progress implements AutoCloseable {
  private static final int WIDTH = 79;
  private static final int TERMINAL_MILLIS = 200;
  private static final int LOG_MILLIS = 10_000;
  private static final long MEBIBYTE = 1 << 20;

  /** Totals this large are taken to be bytes, or as good as, and are shown in millions. */
  private static final long LARGE_TOTAL = 10 * MEBIBYTE;

  private final ProgressBar bar;
  private final PrintWriter err;
  private final boolean terminal;
  private final long started = System.nanoTime();

  Progress(String task, long total, PrintWriter err, boolean terminal) {
    this.err = err;
    this.terminal = terminal;
    ProgressBarBuilder builder =
        new ProgressBarBuilder()
            .setTaskName(TerminalText.oneLine(task))
            .setInitialMax(total)
            .setStyle(ProgressBarStyle.ASCII)
            .setUpdateIntervalMillis(terminal ? TERMINAL_MILLIS : LOG_MILLIS)
            .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH));
    bar = (total >= LARGE_TOTAL ? builder.setUnit("M", MEBIBYTE) : builder).build();
  }

  /** Sets what part of the total is done, from 0 to 1. */
  public void setShare(double share) {
    bar.stepTo(Math.round(share * (double) bar.getMax()));
  }

  /** Adds to what is done. */
  public void add(long more) {
    bar.stepBy(more);
  }

  private void draw(String line) {
    if (terminal) {
      err.print('\r' + line);
      err.flush();
    } else if (System.nanoTime() - started >= TimeUnit.MILLISECONDS.toNanos(LOG_MILLIS)) {
      err.println(line);
    }
  }

  @Override
  public void close() {
    bar.close();
    if (terminal) {
      err.println();
    }
  }
}

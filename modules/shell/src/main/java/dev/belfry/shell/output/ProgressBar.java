package dev.belfry.shell.output;

import java.io.PrintStream;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A bar on a terminal's current line. Quick work never shows it. Thread-safe. */
public final class ProgressBar implements AutoCloseable {
  private static final long REDRAW_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final int CELLS = 30;
  private static final String CLEAR_TO_END = "\u001b[K";

  private final @Nullable PrintStream terminal;
  private long drawnNanos = System.nanoTime();
  private String drawnStep = "";

  /** Without a terminal, it shows nothing. */
  public ProgressBar(@Nullable PrintStream terminal) {
    this.terminal = terminal;
  }

  /** Shows the share of a step that is done, from 0 to 1. */
  public synchronized void show(String step, double share) {
    boolean nextStep = !drawnStep.isEmpty() && !drawnStep.equals(step);
    if (terminal != null && (nextStep || System.nanoTime() - drawnNanos > REDRAW_NANOS)) {
      double done = Math.max(0, Math.min(1, share));
      int filled = (int) (done * CELLS);
      terminal.print("\r[%s%s] %3d%% %s%s"
          .formatted(
              "#".repeat(filled),
              ".".repeat(CELLS - filled),
              (int) (done * 100),
              step,
              CLEAR_TO_END));
      terminal.flush();
      drawnNanos = System.nanoTime();
      drawnStep = step;
    }
  }

  /** Erases the bar. */
  @Override
  public synchronized void close() {
    if (terminal != null && !drawnStep.isEmpty()) {
      terminal.print("\r" + CLEAR_TO_END);
      terminal.flush();
      drawnStep = "";
    }
  }
}

package dev.belfry.compare;

import com.google.errorprone.annotations.FormatMethod;
import java.util.List;
import java.util.Locale;

/** Draws Belfry's speed over each best peer's as SVG: bars from 1, on a logarithmic axis. */
final class Chart {
  private static final int WIDTH = 760;
  private static final int LEFT = 290;
  private static final int RIGHT = 60;
  private static final int TOP = 64;
  private static final int ROW_HEIGHT = 22;

  private final StringBuilder svg = new StringBuilder();
  private final List<Outcome> rows;
  private final int lowestPower;
  private final int highestPower;

  private Chart(List<Outcome> rows) {
    this.rows = rows;
    double least = 1;
    double most = 10;
    for (Outcome row : rows) {
      least = Math.min(least, Math.min(ratio(row), row.target().goal().bound()));
      most = Math.max(most, Math.max(ratio(row), row.target().goal().bound()));
    }
    lowestPower = (int) Math.floor(Math.log10(least));
    highestPower = (int) Math.ceil(Math.log10(most));
  }

  static String of(List<Outcome> outcomes) {
    return new Chart(outcomes.stream()
            .filter(outcome -> outcome.target().group() != Group.ENGINE)
            .filter(outcome -> outcome.target().goal().kind() == Goal.Kind.SPEED)
            .filter(outcome -> !outcome.target().name().startsWith(TpchRounds.MEAN + "-"))
            .filter(outcome -> outcome
                .reference()
                .filter(theirs -> !theirs.series().contender().equals(Series.BELFRY))
                .isPresent())
            .toList())
        .draw();
  }

  private String draw() {
    int bottom = TOP + rows.size() * ROW_HEIGHT;
    add(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' width='%d' role='img'"
            + " font-family='sans-serif' font-size='12' fill='#1f2328'>",
        WIDTH, bottom + 30, WIDTH);
    add("<title>Belfry's speed, in times that of the best peer</title>");
    add("<rect width='100%%' height='100%%' fill='#fff'/>");
    add("<text x='12' y='24' font-size='15'>Belfry's speed, in times that of the best peer</text>");
    add("<text x='12' y='44' fill='#59636e'>The black mark is the target."
        + " Blue bars reach it, and orange bars fall short.</text>");
    for (int power = lowestPower; power <= highestPower; power++) {
      double tick = Math.pow(10, power);
      add("<path d='M%.1f %dV%d' stroke='#d1d9e0'/>", x(tick), TOP - 4, bottom);
      add(
          "<text x='%.1f' y='%d' text-anchor='middle'>%s×</text>",
          x(tick), bottom + 18, Figures.of(tick));
    }
    for (int i = 0; i < rows.size(); i++) {
      drawRow(rows.get(i), TOP + i * ROW_HEIGHT);
    }
    add("</svg>");
    return svg.toString();
  }

  private void drawRow(Outcome row, int y) {
    double end = x(ratio(row));
    double goal = x(row.target().goal().bound());
    add("<text x='12' y='%d'>%s</text>", y + 14, row.target().name());
    add(
        "<text x='150' y='%d' fill='#59636e'>%s</text>",
        y + 14, row.reference().orElseThrow().series().contender());
    add(
        "<rect x='%.1f' y='%d' width='%.1f' height='14' fill='%s'/>",
        Math.min(x(1), end),
        y + 3,
        Math.max(1, Math.abs(end - x(1))),
        row.isMet().orElseThrow() ? "#4c8fd6" : "#e8873a");
    add("<path d='M%.1f %dv18' stroke='#1f2328' stroke-width='2'/>", goal, y + 1);
    add(
        "<text x='%.1f' y='%d'>%s×</text>",
        Math.max(x(1), Math.max(end, goal)) + 6, y + 14, Figures.of(ratio(row)));
  }

  private double x(double ratio) {
    double share = (Math.log10(ratio) - lowestPower) / (highestPower - lowestPower);
    return LEFT + share * (WIDTH - LEFT - RIGHT);
  }

  private static double ratio(Outcome row) {
    return row.ratio().orElseThrow();
  }

  @FormatMethod
  private void add(String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values)).append('\n');
  }
}

package io.cistern.billing.presentation;

import com.google.errorprone.annotations.FormatMethod;
import io.cistern.internal.number.Decimals;
import java.math.BigDecimal;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

/** A bar for each day's litres, as SVG. Estimates are hatched, so that they show in print too. */
final class DailyBars {
  private static final int WIDTH = 680;
  private static final int LEFT = 56;
  private static final int TOP = 10;
  private static final int BASE = 150;
  private static final int LABELS = 8;
  private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("d MMM", Locale.ENGLISH);

  private DailyBars() {}

  static String svg(List<Explanation.Day> days) {
    double top =
        roundUp(
            days.stream()
                .mapToDouble(day -> day.measured().add(day.estimated()).doubleValue())
                .max()
                .orElse(0));
    StringBuilder svg = new StringBuilder();
    add(
        svg,
        "<svg viewBox='0 0 %d %d' role='img' aria-label='Litres used each day'>",
        WIDTH,
        BASE + 22);
    svg.append(
        "<defs><pattern id='hatch' width='4' height='4' patternUnits='userSpaceOnUse'"
            + " patternTransform='rotate(45)'><rect width='2' height='4' fill='#b45309'/></pattern></defs>");
    for (int line = 0; line <= 2; line++) {
      double y = BASE - (BASE - TOP) * line / 2.0;
      add(svg, "<line x1='%d' x2='%d' y1='%.1f' y2='%3$.1f' stroke='#d5dbe1'/>", LEFT, WIDTH, y);
      add(
          svg,
          "<text x='%d' y='%.1f' text-anchor='end'>%,.0f</text>",
          LEFT - 6,
          y + 4,
          top * line / 2);
    }
    double slot = (double) (WIDTH - LEFT) / days.size();
    int every = (days.size() + LABELS - 1) / LABELS;
    for (int i = 0; i < days.size(); i++) {
      Explanation.Day day = days.get(i);
      double x = LEFT + i * slot;
      double measured = Math.max(0, day.measured().doubleValue()) / top * (BASE - TOP);
      double estimated = day.estimated().doubleValue() / top * (BASE - TOP);
      add(
          svg,
          "<g><title>%s: %s L</title>",
          day.date(),
          Decimals.plain(day.measured().add(day.estimated())));
      bar(svg, x, slot, BASE - measured, measured, "#1d6fa5");
      bar(svg, x, slot, BASE - measured - estimated, estimated, "url(#hatch)");
      svg.append("</g>");
      if (i % every == 0 && x + slot / 2 < WIDTH - 20) {
        add(
            svg,
            "<text x='%.1f' y='%d' text-anchor='middle'>%s</text>",
            x + slot / 2,
            BASE + 16,
            DAY.format(day.date()));
      }
    }
    return svg.append("</svg>").toString();
  }

  private static void bar(
      StringBuilder svg, double x, double slot, double y, double height, String fill) {
    if (height > 0) {
      svg.append("<rect x='").append(hundredths(x + slot * 0.12));
      svg.append("' y='").append(hundredths(y));
      svg.append("' width='").append(hundredths(slot * 0.76));
      svg.append("' height='").append(hundredths(height));
      svg.append("' fill='").append(fill).append("'/>");
    }
  }

  /** A format string for each bar would take a third of an invoice's time. */
  private static BigDecimal hundredths(double length) {
    return BigDecimal.valueOf(Math.round(100 * length), 2);
  }

  /** Returns a round number, with a whole half, that is at least the value. */
  private static double roundUp(double value) {
    double step = 2 * Math.pow(10, Math.max(0, Math.floor(Math.log10(value / 4))));
    return Math.max(1, Math.ceil(value / step)) * step;
  }

  @FormatMethod
  private static void add(StringBuilder svg, String format, Object... values) {
    // With a locale, even the root one, each number looks up that locale's symbols anew.
    svg.append(String.format((Locale) null, format, values));
  }
}

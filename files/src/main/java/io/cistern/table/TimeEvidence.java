package io.cistern.table;

import com.google.common.base.Ascii;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@link TimeStyle} of a column from its cells. A style is chosen only if the cells rule
 * the others out, or if those would read every cell alike.
 */
public final class TimeEvidence {
  /** How one style has fared. */
  private static final class Trial {
    final TimeStyle style;
    final TimeScanner scanner;
    final Set<Long> years = new HashSet<>();
    boolean fitsLast;
    long fits;
    long fingerprint;
    String misfit = "";

    Trial(TimeStyle style, TimeScanner scanner) {
      this.style = style;
      this.scanner = scanner;
    }
  }

  private static final long YEAR_SECONDS = 31_556_952;

  private final Map<TimeStyle, Trial> trials = new EnumMap<>(TimeStyle.class);
  private final Optional<TimeStyle> order;
  private final TimeScanner plain;
  private long plainCells;
  private long otherCells;
  private String example = "";

  /** Starts with no cells seen. The order is what the user gave, if anything. */
  public TimeEvidence(
      Optional<TimeStyle> order, Optional<TimeUnit> precision, Optional<ZoneId> zone) {
    this.order = order;
    this.plain = new TimeScanner(TimeStyle.PLAIN, precision, zone);
    for (TimeStyle style : TimeStyle.values()) {
      if (style != TimeStyle.PLAIN
          && (precision.isEmpty() || style.isOrder() || style == TimeStyle.EPOCH)) {
        trials.put(style, new Trial(style, new TimeScanner(style, precision, zone)));
      }
    }
  }

  /** Takes a cell into account. Returns a scanner that has read it, if any style can. */
  public @Nullable TimeScanner see(byte[] text, int from, int to, long line) {
    if (plain.scan(text, from, to)) {
      plainCells++;
      return plain;
    }
    TimeScanner reader = null;
    for (Trial trial : trials.values()) {
      trial.fitsLast = trial.scanner.scan(text, from, to);
      if (trial.fitsLast) {
        trial.fits++;
        trial.fingerprint = 31 * trial.fingerprint + trial.scanner.seconds();
        if (trial.style.isOrder()) {
          trial.years.add(trial.scanner.seconds() / YEAR_SECONDS);
        }
        reader = reader == null ? trial.scanner : reader;
      }
    }
    if (reader == null) {
      return null;
    }
    example = otherCells++ == 0 ? cite(text, from, to, line) : example;
    for (Trial trial : trials.values()) {
      if (!trial.fitsLast && trial.misfit.isEmpty()) {
        trial.misfit = cite(text, from, to, line);
      }
    }
    return reader;
  }

  private static String cite(byte[] text, int from, int to, long line) {
    return FileFault.quote(new String(text, from, to - from, StandardCharsets.UTF_8))
        + " on line "
        + line;
  }

  /** Returns whether further cells are needed to choose a style. */
  public boolean isOpen() {
    List<Trial> best = best();
    return plainCells + otherCells == 0
        || (order.isEmpty() && best.size() > 1 && best.get(0).style.isOrder());
  }

  /** Returns the style, or fails if the cells that were seen leave a doubt. */
  public TimeStyle style() throws FileFault {
    List<Trial> best = best();
    if (otherCells == 0 || (!best.get(0).style.isOrder() && plainCells >= otherCells)) {
      return order.orElse(TimeStyle.PLAIN);
    }
    Trial first = best.get(0);
    if (!first.style.isOrder()) {
      return first.style;
    }
    if (order.isPresent()) {
      Trial given = Objects.requireNonNull(trials.get(order.get()));
      if (first.fits - given.fits > Math.max(2, otherCells / 10)) {
        throw new FileFault(
            "its dates are not %s, such as %s: pass [option date-order] %s"
                .formatted(given.style.description(), given.misfit, optionValue(first)));
      }
      return given.style;
    }
    List<Trial> likely = likely(best);
    Trial chosen = likely.get(0);
    if (likely.stream().anyMatch(trial -> trial.fingerprint != chosen.fingerprint)) {
      throw new FileFault(
          "dates like %s could be %s: pass [option date-order] %s"
              .formatted(
                  example,
                  likely.stream()
                      .map(t -> t.style.description())
                      .collect(Collectors.joining(" or ")),
                  likely.stream()
                      .map(TimeEvidence::optionValue)
                      .collect(Collectors.joining(" or "))));
    }
    return chosen.style;
  }

  /**
   * Returns the styles that fit best. In a file with unreadable cells, a style that fails on a few
   * more is kept too, since those may be just as faulty.
   */
  private List<Trial> best() {
    long most = trials.values().stream().mapToLong(trial -> trial.fits).max().orElse(0);
    long numbers =
        trials.values().stream()
            .filter(t -> t.style.isNumber())
            .mapToLong(t -> t.fits)
            .max()
            .orElse(0);
    long missed = Math.max(0, otherCells - most - numbers);
    return trials.values().stream()
        .filter(trial -> trial.fits > 0 && most - trial.fits <= 4 * missed)
        .sorted(Comparator.comparingLong(trial -> -trial.fits))
        .toList();
  }

  /**
   * Chooses among orders that all fit, by three rules. The order that spans the fewest years wins:
   * read year first, 01/03/26 and 02/03/26 would be a year apart. A two-digit year comes first only
   * with hyphens. And a date with points, like 01.03.2026, is never month first.
   */
  private List<Trial> likely(List<Trial> fitting) {
    int fewestYears = fitting.stream().mapToInt(trial -> trial.years.size()).min().orElse(0);
    List<Trial> likely = keep(fitting, trial -> trial.years.size() == fewestYears);
    if (!example.matches("'\\d+-\\d+-.*")) {
      likely = keep(likely, trial -> trial.style != TimeStyle.YMD);
    }
    return isDotted() ? keep(likely, trial -> trial.style != TimeStyle.MDY) : likely;
  }

  private static List<Trial> keep(List<Trial> trials, Predicate<Trial> wanted) {
    List<Trial> kept = trials.stream().filter(wanted).toList();
    return kept.isEmpty() ? trials : kept;
  }

  /** Returns whether dates are written like 29.10.2022, which goes with a decimal comma. */
  public boolean isDotted() {
    return example.matches("'\\d+\\. ?\\d+\\. ?\\d.*");
  }

  private static String optionValue(Trial trial) {
    return Ascii.toLowerCase(trial.style.name());
  }
}

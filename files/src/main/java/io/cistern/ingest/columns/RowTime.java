package io.cistern.ingest.columns;

import io.cistern.ingest.ImportOptions;
import io.cistern.ingest.stage.UtcResolver;
import io.cistern.table.Cells;
import io.cistern.table.FileFault;
import io.cistern.table.TimeScanner;
import io.cistern.table.ZoneNames;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the time of each row, and places it on the UTC line. Use it from one thread. */
final class RowTime {
  private static final int CACHED_ZONES = 1000;

  private final ColumnLayout layout;
  private final TimeColumns columns;
  private final boolean plain;
  private final int date;
  private final int clock;
  private final int zone;
  private final boolean mayRestart;
  private final Optional<ZoneId> named;

  /** The user's zone, if the header has an abbreviation that may stand for its local time. */
  private final @Nullable ZoneRules doubted;

  private final TimeScanner time;
  private final UtcResolver utc;
  private final Map<String, Optional<ZoneId>> zones = new HashMap<>();

  RowTime(ColumnLayout layout, ImportOptions options) {
    this.layout = layout;
    this.columns = layout.time();
    this.plain = columns.isPlain();
    this.date = columns.date();
    this.clock = columns.clock();
    this.zone = layout.shape().zone();
    this.mayRestart = columns.hasOneClock() && !layout.complete();
    this.named = options.zone();
    this.doubted =
        ColumnNames.abbreviation(columns.titles(layout.header()))
            .flatMap(word -> named)
            .map(ZoneId::getRules)
            .orElse(null);
    this.time = new TimeScanner(layout.style(), options.precision(), options.zone());
    this.utc = new UtcResolver(layout.zone());
  }

  /** Returns the time that was placed last. */
  UtcResolver placed() {
    return utc;
  }

  /** Returns whether a row has a time, and if so keeps it. */
  boolean scan(Cells row) {
    if (mayRestart && ClockNumbers.contradicts(columns.clockDigits(), row, clock)) {
      throw new SampleMismatchException();
    }
    if (plain) {
      return time.scan(row.bytes(), row.start(date), row.end(date))
          && (clock < 0 || time.scanClock(row.bytes(), row.start(clock), row.end(clock)));
    }
    if (!time.scan(columns.dateText(row::text))) {
      return false;
    }
    byte[] text = clock < 0 ? null : columns.clockText(row::text).getBytes(StandardCharsets.UTF_8);
    return text == null || time.scanClock(text, 0, text.length);
  }

  /** Returns whether text is a date in the file's style. */
  boolean isDate(String text) {
    return time.scan(text);
  }

  /**
   * Places the time that was scanned, or one so many seconds later, and returns why not if it
   * cannot.
   */
  @Nullable String place(Cells row, int later) throws FileFault {
    long seconds = time.seconds() + later;
    if (!time.isLocal()) {
      return utc.place(seconds, time.nanos());
    }
    if (zone >= 0 && !row.isEmpty(zone)) {
      return placeInOwnZone(row, seconds);
    }
    String fault = utc.placeLocal(seconds, time.nanos());
    if (fault == null && doubted != null) {
      refuseSummer(doubted, seconds);
    }
    return fault;
  }

  /**
   * People write PST both for a logger's fixed offset and for Pacific time. In summer those differ.
   */
  private void refuseSummer(ZoneRules rules, long local) throws FileFault {
    Instant instant = Instant.ofEpochSecond(utc.seconds());
    ZoneOffset standard = rules.getStandardOffset(instant);
    if (rules.isDaylightSavings(instant) && local - utc.seconds() == standard.getTotalSeconds()) {
      throw new FileFault(
          "its header names a standard time, and has rows in summer. If its clock keeps that all year, pass [option zone] "
              + standard
              + "; if it changes, take the zone out of the header with [option columns]");
    }
  }

  private @Nullable String placeInOwnZone(Cells row, long local) throws FileFault {
    if (zones.size() > CACHED_ZONES) {
      zones.clear();
    }
    Optional<ZoneId> own =
        zones.computeIfAbsent(row.text(zone), text -> ZoneNames.find(text, named));
    if (own.isEmpty()) {
      String name = FileFault.quote(layout.header().names().get(zone));
      throw new FileFault(
          "the zone %s in the column %s is unknown or has several meanings: pass a zone that uses it in [option zone], or [option text-column] %s to ignore the column"
              .formatted(FileFault.quote(row.text(zone)), name, name));
    }
    if (own.equals(layout.zone())) {
      return utc.placeLocal(local, time.nanos());
    }
    LocalDateTime wall = LocalDateTime.ofEpochSecond(local, 0, ZoneOffset.UTC);
    List<ZoneOffset> offsets = own.get().getRules().getValidOffsets(wall);
    return offsets.size() == 1
        ? utc.place(local - offsets.get(0).getTotalSeconds(), time.nanos())
        : "clocks in %s skip or repeat the time %s: pass [option zone] %s"
            .formatted(own.get(), wall, own.get());
  }
}

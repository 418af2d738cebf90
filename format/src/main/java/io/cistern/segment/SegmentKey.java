package io.cistern.segment;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cistern.column.CorruptDataException;
import io.cistern.column.Nanos;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A segment's qualifier, such as {@code 2026-03-01T00:00:00Z import 2f0k3j2h1x9ab +17}: its first
 * instant, how it was written, by whom, and that writer's sequence number. The plus says that its
 * arrival is on the store's clock; release 0.1.0 had none, and left stamping to each server. A
 * colon and a {@link SegmentSummary} may follow the origin, where release 0.1.0 passes over them.
 */
public final class SegmentKey {
  /** How a segment was written. */
  public enum Origin {
    /** By a program or with {@code --replace}: its values always win. */
    PUT,
    /** From a file: a value that equals an earlier version is ignored. */
    IMPORT,
    /** Like an import, but arriving only when its bulk load is committed. */
    BULK,
    /** By moving puts out of the journal: see {@link LiveSegments}. */
    LIVE,
    /** By merging others. It comes before every segment that it did not merge. */
    PACK;

    private final String word = name().toLowerCase(Locale.ROOT);
  }

  private static final Origin[] ORIGINS = Origin.values();

  private final Origin origin;
  private final String writer;
  private final long sequence;
  private final boolean onStoreClock;
  private final String summary;

  public SegmentKey(Origin origin, String writer, long sequence) {
    this(origin, writer, sequence, true, "");
  }

  private SegmentKey(
      Origin origin, String writer, long sequence, boolean onStoreClock, String summary) {
    this.summary = summary;
    this.onStoreClock = onStoreClock;
    this.origin = origin;
    this.writer = writer;
    this.sequence = sequence;
  }

  /** Parses a qualifier, or fails with {@link CorruptDataException}. */
  public static SegmentKey parse(byte[] qualifier) {
    String text = new String(qualifier, UTF_8);
    int originAt = text.indexOf(' ') + 1;
    int writerAt = text.indexOf(' ', originAt) + 1;
    int sequenceAt = text.lastIndexOf(' ') + 1;
    for (Origin origin : ORIGINS) {
      if (writerAt > 0 && sequenceAt > writerAt && text.startsWith(origin.word, originAt)) {
        try {
          long sequence = Long.parseLong(text.substring(sequenceAt));
          int colon = originAt + origin.word.length();
          return new SegmentKey(
              origin,
              text.substring(writerAt, sequenceAt - 1),
              sequence,
              text.charAt(sequenceAt) == '+',
              text.charAt(colon) == ':' ? text.substring(colon + 1, writerAt - 1) : "");
        } catch (NumberFormatException e) {
          break;
        }
      }
    }
    throw foreign(text);
  }

  /** Returns the first instant that a qualifier names, in {@link Nanos}. */
  public static long firstTime(byte[] qualifier) {
    String text = new String(qualifier, UTF_8);
    try {
      return Nanos.of(Instant.parse(text.substring(0, Math.max(0, text.indexOf(' ')))));
    } catch (DateTimeParseException e) {
      throw foreign(text);
    }
  }

  private static CorruptDataException foreign(String qualifier) {
    return new CorruptDataException("'" + qualifier + "' is not the qualifier of a segment", 0);
  }

  public byte[] toQualifier(long firstTime) {
    // This is the text of the Instant, whose own formatter costs as much as encoding a reading.
    LocalDateTime time = Nanos.toUtc(firstTime);
    String zone = time.getSecond() == 0 && time.getNano() == 0 ? ":00Z " : "Z ";
    String how = summary.isEmpty() ? origin.word : origin.word + ":" + summary;
    return (time + zone + how + " " + writer + (onStoreClock ? " +" : " ") + sequence)
        .getBytes(UTF_8);
  }

  /**
   * Returns the key with a summary from {@link SegmentSummary#encode}, or with none if it is empty.
   */
  public SegmentKey withSummary(String text) {
    return new SegmentKey(origin, writer, sequence, onStoreClock, text);
  }

  public boolean hasSummary() {
    return !summary.isEmpty();
  }

  String summary() {
    return summary;
  }

  public Origin origin() {
    return origin;
  }

  /** Returns whether it may hold versions that arrived before its cell's timestamp. */
  boolean spansArrivals() {
    return origin == Origin.PACK || origin == Origin.LIVE;
  }

  public String writer() {
    return writer;
  }

  long sequence() {
    return sequence;
  }

  /** Returns whether its arrival can be compared with any other to tell which was later. */
  boolean isOnStoreClock() {
    return onStoreClock;
  }

  /** Within a row, equal keys name the same readings. */
  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof SegmentKey)) {
      return false;
    }
    SegmentKey key = (SegmentKey) other;
    return sequence == key.sequence
        && origin == key.origin
        && onStoreClock == key.onStoreClock
        && writer.equals(key.writer)
        && summary.equals(key.summary);
  }

  @Override
  public int hashCode() {
    return 31 * writer.hashCode() + Long.hashCode(sequence);
  }
}

package io.cistern.ingest.stage;

import com.google.common.escape.Escaper;
import com.google.common.escape.Escapers;
import io.cistern.CisternException;
import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Vector;
import io.cistern.container.Column;
import io.cistern.container.Names;
import io.cistern.container.Schema;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Gives each field of each series of line protocol a column of its own, so that values which
 * InfluxDB keeps apart never replace one another.
 *
 * <p>A column's family names its owner as a line would: {@code water,channel=fwd liters}. The first
 * owner to ask for a name gets it, and the catalog refuses a second, so this holds across requests
 * and servers without reading a point. Any other owner gets a longer name, such as {@code
 * liters_rev} or {@code humidity_value}.
 */
public final class FieldColumns {
  /** The family with which a parser marks a tag. No measurement begins with a #. */
  public static final String TAG = "#tag";

  /**
   * Stands for the measurement of a line without a sensor tag, which is in the container's name.
   */
  public static final String WHOLE_SERIES = "#series";

  private static final Escaper ESCAPER =
      Escapers.builder()
          .addEscape('\\', "\\\\")
          .addEscape(',', "\\,")
          .addEscape(' ', "\\ ")
          .addEscape('=', "\\=")
          .build();

  /** How many cells the columns of several series may have, beyond a few times those given. */
  private static final long SPARE_CELLS = 8L << 20;

  /** Columns under the names that they are to have in the container, and their values. */
  record Placed(List<Column> columns, Batch readings) {}

  /**
   * The rows that have the same tags.
   *
   * @param key the tags as in a line: {@code ,channel=fwd,site=north}
   */
  private record TagSet(Map<String, String> tags, String key, BitSet rows) {}

  private final Schema stored;
  private final List<Column> given;
  private final Batch readings;

  /** The columns that get their owner now, by folded name. */
  private final Map<String, Column> claimed = new HashMap<>();

  private @Nullable Map<String, Column> byOwner;

  private FieldColumns(Schema stored, List<Column> given, Batch readings) {
    this.stored = stored;
    this.given = given;
    this.readings = readings;
  }

  /**
   * Places one sensor's columns, whose families are their measurements. Those of other formats have
   * none, and stay as they are.
   */
  static Placed place(List<Column> given, Batch readings, Schema stored) {
    return areFields(given)
        ? new FieldColumns(stored, given, readings).placeAll()
        : new Placed(given, readings);
  }

  /**
   * The stored columns of one line.
   *
   * @param columns the names of those of its fields, and then of its tags that have one
   * @param tags the values of those tags
   */
  public record Owned(List<String> columns, List<byte[]> tags) {}

  /** Places one line, unless that takes a new column or owner, or a value of another type. */
  public static Optional<Owned> ownedByLine(
      List<Column> fields, List<Column> tags, List<byte[]> tagValues, Schema stored) {
    Batch line = new Batch();
    tags.forEach(tag -> line.addColumn(tag.name(), tag.type()));
    line.addTime(0);
    for (int i = 0; i < tags.size(); i++) {
      line.column(i).addBytes(tagValues.get(i));
    }
    FieldColumns placer = new FieldColumns(stored, tags, line);
    TagSet series = tagSet(tagsOf(tags, line), 0);
    Owned owned = new Owned(new ArrayList<>(), new ArrayList<>());
    for (Column field : fields) {
      Column target = placer.placeField(field, series);
      if (target.type() != field.type()) {
        return Optional.empty();
      }
      owned.columns().add(target.name());
    }
    for (int i = 0; i < tags.size(); i++) {
      Column target = placer.placeTag(tags.get(i), series);
      if (target != null) {
        if (target.type() != ColumnType.STRING) {
          return Optional.empty();
        }
        owned.columns().add(target.name());
        owned.tags().add(tagValues.get(i));
      }
    }
    return placer.claimed.isEmpty() ? Optional.of(owned) : Optional.empty();
  }

  private static boolean areFields(List<Column> given) {
    return !given.isEmpty() && !given.get(0).family().isEmpty();
  }

  /**
   * Returns the time and the stored columns if the rows are one series that owns them all, under
   * its own names and types. A sensor's every write but the first is like that, so this is quick.
   */
  static Optional<List<Column>> alreadyOwned(List<Column> given, Batch readings, Schema stored) {
    if (!areFields(given)) {
      return Optional.empty();
    }
    List<Column> columns = new ArrayList<>(given.size() + 1);
    columns.add(stored.column(0));
    List<Vector> tags = tagsOf(given, readings);
    for (int row = 1; row < readings.size(); row++) {
      if (!sameTags(tags, 0, row)) {
        return Optional.empty();
      }
    }
    String key = "";
    for (Vector tag : tags) {
      Column holder = stored.find(tag.name()).orElse(null);
      String pair = pair(tag.name(), String.valueOf(tag.get(0)));
      if (holder == null || !isJoined(holder.family(), TAG, pair)) {
        return Optional.empty();
      }
      key = key.concat(pair);
    }
    for (Column column : given) {
      Column holder = stored.find(column.name()).orElse(null);
      if (holder == null
          || holder.type() != column.type()
          || !holder.name().equals(column.name())
          || !(column.family().equals(TAG) || isJoined(holder.family(), ownerParts(column, key)))) {
        return Optional.empty();
      }
      columns.add(holder);
    }
    return Optional.of(columns);
  }

  private static String[] ownerParts(Column field, String tags) {
    return new String[] {ESCAPER.escape(field.family()), tags, " ", ESCAPER.escape(field.name())};
  }

  private static boolean isJoined(String whole, String... parts) {
    int at = 0;
    for (String part : parts) {
      if (!whole.startsWith(part, at)) {
        return false;
      }
      at += part.length();
    }
    return at == whole.length();
  }

  /** Returns the tags' values, in the order of their names. */
  private static List<Vector> tagsOf(List<Column> given, Batch readings) {
    List<Vector> tags = new ArrayList<>();
    for (int i = 0; i < given.size(); i++) {
      if (given.get(i).family().equals(TAG)) {
        tags.add(readings.column(i));
      }
    }
    tags.sort(Comparator.comparing(Vector::name));
    return tags;
  }

  private Placed placeAll() {
    Collection<TagSet> tagSets = tagSets();
    long maxColumns =
        Math.min(
            Schema.MAX_COLUMNS, 4L * given.size() + SPARE_CELLS / Math.max(1, readings.size()));
    List<Column> columns = new ArrayList<>(given.size());
    List<Vector> vectors = new ArrayList<>(given.size());
    for (int i = 0; i < given.size(); i++) {
      Column column = given.get(i);
      Vector values = readings.column(i);
      for (TagSet series : tagSets) {
        if (tagSets.size() > 1 && series.rows.stream().allMatch(values::isNull)) {
          continue;
        }
        Column target =
            column.family().equals(TAG) ? placeTag(column, series) : placeField(column, series);
        if (target != null) {
          columns.add(new Column(target.name(), column.type(), "", target.family()));
          vectors.add(tagSets.size() == 1 ? values : only(series.rows, values));
        }
        if (columns.size() > maxColumns) {
          throw new CisternException(
              "its sensor has too many different fields and tags at once. Send a label that keeps changing as a field");
        }
      }
    }
    return new Placed(columns, readings.withColumns(vectors));
  }

  private Collection<TagSet> tagSets() {
    List<Vector> tags = tagsOf(given, readings);
    Map<String, TagSet> sets = new LinkedHashMap<>();
    int from = 0;
    while (from < readings.size()) {
      int to = from + 1;
      while (to < readings.size() && sameTags(tags, from, to)) {
        to++;
      }
      TagSet set = tagSet(tags, from);
      sets.computeIfAbsent(set.key, key -> set).rows.set(from, to);
      from = to;
    }
    return sets.values();
  }

  private static boolean sameTags(List<Vector> tags, int row, int other) {
    for (int i = 0; i < tags.size(); i++) {
      if (!tags.get(i).same(row, tags.get(i), other)) {
        return false;
      }
    }
    return true;
  }

  private static TagSet tagSet(List<Vector> tags, int row) {
    Map<String, String> values = new LinkedHashMap<>();
    for (Vector tag : tags) {
      if (!tag.isNull(row)) {
        values.put(tag.name(), String.valueOf(tag.get(row)));
      }
    }
    StringBuilder key = new StringBuilder();
    values.forEach((name, value) -> key.append(pair(name, value)));
    return new TagSet(values, key.toString(), new BitSet());
  }

  private static String pair(String tag, String value) {
    return "," + ESCAPER.escape(tag) + "=" + ESCAPER.escape(value);
  }

  private static Vector only(BitSet rows, Vector values) {
    Vector part = new Vector(values.name(), values.type());
    rows.stream()
        .forEach(
            row -> {
              part.padTo(row);
              part.addFrom(values, row);
            });
    part.padTo(values.size());
    return part;
  }

  /** A tag's column holds its first value only. Any other is in the family of its fields. */
  private @Nullable Column placeTag(Column tag, TagSet series) {
    String owner = TAG + pair(tag.name(), series.tags.getOrDefault(tag.name(), ""));
    Column holder = holder(tag.name());
    if (holder == null || (holder.family().isEmpty() && holder.type() == ColumnType.STRING)) {
      return claim(holder == null ? tag : holder, owner);
    }
    return holder.family().equals(owner) ? holder : null;
  }

  private Column placeField(Column field, TagSet series) {
    String owner = String.join("", ownerParts(field, series.key));
    Column first = holder(field.name());
    Column own = first != null && first.family().equals(owner) ? first : byOwner().get(owner);
    if (own != null) {
      return own;
    }
    String longer = first == null ? field.name() : longerName(field, series, first);
    for (int attempt = 0; ; attempt++) {
      String name = attempt == 0 ? field.name() : attempt == 1 ? longer : longer + "_" + attempt;
      Column holder = holder(name);
      if (holder == null || isUnowned(holder, field.family())) {
        return claim(holder == null ? field.withName(name) : holder, owner);
      }
    }
  }

  /** An imported column has no family, and release 0.1.0 recorded only the measurement. */
  private boolean isUnowned(Column column, String measurement) {
    return !column.equals(stored.column(0))
        && (column.family().isEmpty() || column.family().equals(measurement));
  }

  /**
   * Adds what sets a field apart from the holder of its name: its tags, or else its measurement.
   */
  private static String longerName(Column field, TagSet series, Column holder) {
    String measurement = ESCAPER.escape(field.family());
    StringJoiner name = new StringJoiner("_").add(field.name());
    if (begins(holder.family(), measurement)) {
      series.tags.forEach(
          (tag, value) -> {
            String pair = pair(tag, value);
            if (!holder.family().contains(pair + ",") && !holder.family().contains(pair + " ")) {
              name.add(value);
            }
          });
    }
    return name.length() > field.name().length() || field.family().equals(WHOLE_SERIES)
        ? name.toString()
        : field.family() + "_" + field.name();
  }

  private static boolean begins(String owner, String measurement) {
    return owner.startsWith(measurement + ",") || owner.startsWith(measurement + " ");
  }

  private @Nullable Column holder(String name) {
    Column column = claimed.isEmpty() ? null : claimed.get(Names.fold(name));
    return column != null ? column : stored.find(name).orElse(null);
  }

  private Column claim(Column column, String owner) {
    Column owned = column.withFamily(owner);
    claimed.put(Names.fold(column.name()), owned);
    byOwner().put(owner, owned);
    return owned;
  }

  private Map<String, Column> byOwner() {
    if (byOwner == null) {
      byOwner = new HashMap<>();
      for (Column column : stored.columns()) {
        byOwner.put(column.family(), column);
      }
    }
    return byOwner;
  }
}

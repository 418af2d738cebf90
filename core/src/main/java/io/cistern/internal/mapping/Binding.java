package io.cistern.internal.mapping;

import io.cistern.CisternException;
import io.cistern.container.Column;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Names;
import io.cistern.container.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Which stored column each column of a class or generic row means. Names match in any case, or
 * failing that without their underscores, so that {@code billingName} finds {@code billing_name}.
 * The key of a time series matches whatever its name. Immutable.
 */
public final class Binding {
  private final int[] storedIndexes;

  private Binding(int[] storedIndexes) {
    this.storedIndexes = storedIndexes;
  }

  /** Matches every given column. Refuses another key or type, and a column that is not stored. */
  public static Binding of(Schema given, ContainerInfo stored) {
    int[] matches = match(given, stored);
    for (int i = 0; i < matches.length; i++) {
      if (matches[i] < 0) {
        throw conflict(stored, given.column(i), "its columns are " + stored.schema());
      }
    }
    return new Binding(matches);
  }

  /** Returns the given schema with the stored names. Unmatched columns stay as they are. */
  public static Schema inStoredNames(Schema given, ContainerInfo stored) {
    int[] matches = match(given, stored);
    List<Column> columns = new ArrayList<>(given.columns());
    for (int i = 0; i < matches.length; i++) {
      if (matches[i] >= 0) {
        columns.set(i, given.column(i).withName(stored.schema().column(matches[i]).name()));
      }
    }
    return new Schema(columns, given.keyCount());
  }

  /** Returns the position in the stored schema of a given column. */
  public int storedIndex(int givenIndex) {
    return storedIndexes[givenIndex];
  }

  private static int[] match(Schema given, ContainerInfo stored) {
    Schema schema = stored.schema();
    int[] matches = new int[given.size()];
    Arrays.setAll(matches, i -> schema.indexOf(given.column(i).name()));
    if (stored.kind() == ContainerInfo.Kind.TIME_SERIES && given.keyCount() == 1) {
      matches[0] = 0;
    }
    BitSet taken = new BitSet();
    Arrays.stream(matches).filter(match -> match >= 0).forEach(taken::set);
    for (int i = 0; i < matches.length; i++) {
      if (matches[i] < 0) {
        matches[i] = claimLoosely(given.column(i), stored, taken);
      }
    }
    if (given.keyCount() != schema.keyCount()
        || IntStream.range(0, given.keyCount()).anyMatch(i -> matches[i] != i)) {
      throw new CisternException(
          "Cannot use the key %s with %s: its key is %s"
              .formatted(keyOf(given), stored.name(), keyOf(schema)));
    }
    for (int i = 0; i < matches.length; i++) {
      if (matches[i] < 0) {
        continue;
      }
      Column column = schema.column(matches[i]);
      if (i >= given.keyCount() && matches[i] < schema.keyCount()) {
        throw conflict(stored, given.column(i), "that is the name of its key");
      }
      if (column.type() != given.column(i).type()) {
        throw conflict(stored, given.column(i), "it is stored as " + column.type());
      }
    }
    return matches;
  }

  private static int claimLoosely(Column wanted, ContainerInfo stored, BitSet taken) {
    Schema schema = stored.schema();
    String name = loosely(wanted);
    int found = -1;
    for (int i = taken.nextClearBit(0); i < schema.size(); i = taken.nextClearBit(i + 1)) {
      if (loosely(schema.column(i)).equals(name)) {
        if (found >= 0) {
          throw conflict(
              stored,
              wanted,
              "it could mean '%s' or '%s'"
                  .formatted(schema.column(found).name(), schema.column(i).name()));
        }
        found = i;
      }
    }
    if (found >= 0) {
      taken.set(found);
    }
    return found;
  }

  private static String loosely(Column column) {
    return Names.fold(column.name()).replace("_", "");
  }

  private static Schema keyOf(Schema schema) {
    return new Schema(schema.keyColumns(), schema.keyCount());
  }

  private static CisternException conflict(ContainerInfo stored, Column column, String cause) {
    return new CisternException(
        "Cannot use the %s column '%s' with %s: %s"
            .formatted(column.type(), column.name(), stored.name(), cause));
  }
}

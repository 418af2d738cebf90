package io.cistern.internal.collection;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.base.Utf8;
import com.google.common.collect.Lists;
import io.cistern.CisternException;
import io.cistern.CorruptStoreException;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.container.Key;
import io.cistern.container.KeyRange;
import io.cistern.internal.mapping.Values;
import io.cistern.internal.storage.RowRange;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Row keys made of a prefix and column values, which sort as the values do.
 *
 * @param continued whether more follows the last column, as in an index. Otherwise that column
 *     needs no escapes and no separator
 */
record KeyCodec(String container, String prefix, List<Column> columns, boolean continued) {
  /** The most bytes in a key's values. HBase's limit must hold two keys and a container's name. */
  static final int MAX_BYTES = 12_000;

  private static final char SEPARATOR = '#';

  /** Sorts before every value, and is no escaped text. */
  private static final String NULL = "!";

  static List<Object> partsOf(Object key) {
    return key instanceof Key composite ? composite.parts() : List.of(key);
  }

  /** Encodes a whole key as a caller gives it. */
  byte[] encodeKey(Object key) {
    List<Object> parts = partsOf(key);
    if (parts.size() != columns.size() || columns.isEmpty()) {
      throw wrongLength(parts);
    }
    return encode(parts);
  }

  /** Encodes the leading columns. Only an index may hold nulls. */
  byte[] encode(List<? extends @Nullable Object> parts) {
    if (parts.size() > columns.size()) {
      throw wrongLength(parts);
    }
    StringBuilder text = new StringBuilder(prefix);
    for (int i = 0; i < parts.size(); i++) {
      Object part = parts.get(i);
      if (part == null && continued) {
        text.append(NULL).append(SEPARATOR);
      } else if (isFollowed(i)) {
        text.append(KeyText.escape(textOf(columns.get(i), part))).append(SEPARATOR);
      } else {
        text.append(textOf(columns.get(i), part));
      }
    }
    byte[] key = text.toString().getBytes(UTF_8);
    if (key.length > MAX_BYTES && key.length - Utf8.encodedLength(prefix) > MAX_BYTES) {
      throw refusal(parts, "it is longer than the limit of " + MAX_BYTES + " bytes");
    }
    return key;
  }

  /** Decodes the values of a row's key into the first places of an array. */
  void decode(byte[] key, @Nullable Object[] values) {
    String text = new String(key, UTF_8);
    int start = prefix.length();
    for (int i = 0; i < columns.size(); i++) {
      try {
        int end = isFollowed(i) ? text.indexOf(SEPARATOR, start) : text.length();
        String part = text.substring(start, end);
        values[i] =
            KeyText.decode(columns.get(i).type(), isFollowed(i) ? KeyText.unescape(part) : part);
        start = end + 1;
      } catch (IllegalArgumentException | IndexOutOfBoundsException | DateTimeException e) {
        throw new CorruptStoreException(
            "Cannot read the column '%s' of %s from the row key %s"
                .formatted(columns.get(i).name(), container, Values.show(text)),
            e);
      }
    }
  }

  RowRange range(KeyRange range) {
    if (range instanceof KeyRange.Between between) {
      RowRange all = RowRange.prefix(prefix.getBytes(UTF_8));
      return new RowRange(
          between.from().map(b -> edge(b.key(), !b.included())).orElse(all.start()),
          between.to().map(b -> edge(b.key(), b.included())).orElse(all.stop()));
    }
    List<Object> parts = partsOf(((KeyRange.Prefix) range).start());
    byte[] start = encode(parts);
    int last = parts.size() - 1;
    if (last < 0 || columns.get(last).type() != ColumnType.STRING) {
      return range(KeyRange.equalTo(new Key(parts)));
    }
    return RowRange.prefix(isFollowed(last) ? Arrays.copyOf(start, start.length - 1) : start);
  }

  /** Returns the place just before, or just after, all keys with these leading values. */
  private byte[] edge(Object key, boolean after) {
    List<Object> parts = partsOf(key);
    byte[] start = encode(parts);
    if (!after) {
      return start;
    }
    return isFollowed(parts.size() - 1) ? RowRange.prefix(start).stop() : RowRange.after(start);
  }

  private boolean isFollowed(int index) {
    return continued || index < columns.size() - 1;
  }

  private String textOf(Column column, @Nullable Object part) {
    Object value = Values.require(container, column, part);
    try {
      return KeyText.encode(column.type(), value);
    } catch (IllegalArgumentException e) {
      throw refusal(List.of(value), Strings.nullToEmpty(e.getMessage()));
    }
  }

  private CisternException wrongLength(List<? extends @Nullable Object> parts) {
    return refusal(
        parts, columns.isEmpty() ? "it has no key" : "it needs a value for each of these columns");
  }

  private CisternException refusal(List<? extends @Nullable Object> parts, String cause) {
    return new CisternException(
        "Cannot use %s for the key %s of %s: %s"
            .formatted(
                Values.show(parts), Lists.transform(columns, Column::name), container, cause));
  }
}

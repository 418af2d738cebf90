package io.cistern.server.http;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How items become records.
 *
 * @param values returns an item's value for each column
 */
public record TableReply<T>(
    List<String> columns, Function<T, List<? extends @Nullable Object>> values) {
  /** Returns a table without columns, to add them to. */
  public static <T> TableReply<T> of() {
    return new TableReply<>(List.of(), item -> List.of());
  }

  public TableReply<T> with(String column, Function<T, ? extends @Nullable Object> value) {
    return new TableReply<>(
        ImmutableList.<String>builder().addAll(columns).add(column).build(),
        item -> {
          List<@Nullable Object> all = new ArrayList<>(values.apply(item));
          all.add(value.apply(item));
          return all;
        });
  }

  /** Returns one item as a JSON object would hold it. */
  public Map<String, @Nullable Object> object(T item) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    List<? extends @Nullable Object> all = values.apply(item);
    for (int i = 0; i < columns.size(); i++) {
      fields.put(columns.get(i), all.get(i));
    }
    return fields;
  }
}

package io.cistern.query;

import com.google.common.base.Joiner;
import com.google.common.collect.Lists;
import io.cistern.Settings;
import io.cistern.container.Column;
import io.cistern.container.Store;
import io.cistern.internal.storage.MemoryStorage;
import io.cistern.internal.store.StorageStore;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** A store in memory, and answers as short text: values apart by spaces, rows by bars. */
abstract class QueryFixture {
  static final Instant START = Instant.parse("2026-03-01T00:00:00Z");

  final MemoryStorage storage = new MemoryStorage();
  final Store store =
      new StorageStore(
          storage,
          new Settings(
              Map.of(StorageStore.LEASE, "PT0S", "cistern.query.max.memory.bytes", "500000")));

  String answer(String query) {
    return answer(Query.parse(query));
  }

  String answer(Query query) {
    return String.join(
        " | ",
        query.run(store).map(row -> Joiner.on(' ').useForNull("null").join(row.values())).toList());
  }

  List<String> columns(String query) {
    try (QueryResult result = Query.parse(query).run(store)) {
      return Lists.transform(result.schema().columns(), Column::name);
    }
  }
}

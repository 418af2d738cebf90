package io.cistern.hbase;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.math.IntMath;
import com.google.common.primitives.Ints;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.ConditionalChange;
import io.cistern.internal.storage.RowChange;
import java.io.IOException;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.CheckAndMutateResult;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Table;

/**
 * Plain and conditional writes. Each asks for the log to be synced to disk, whatever its table's
 * own setting is: by default HBase only hands the log to the data nodes' memory.
 *
 * <p>A region server syncs its log once for a request of plain puts and deletes, but once for each
 * conditional or mixed change. Those are sent in many requests at once, whose syncs it then shares.
 */
final class Writes {
  private static final int PLAIN_LANES = 4;

  /** One thread of a region server applies a request, so a batch is worth spreading over lanes. */
  private static final int LEAST_PLAIN_ROWS = 250;

  /** A region server has 30 handlers by default; some stay free for other clients. */
  private static final int SYNC_LANES = 24;

  private static final int PLAIN_ROWS_PER_REQUEST = 4000;
  private static final int SYNC_ROWS_PER_REQUEST = 250;
  private static final long BYTES_PER_REQUEST = 4 << 20;
  private static final int BYTES_PER_CELL = 32;

  /** The changes from {@code from} up to, but without, {@code to}. */
  private record Request(int from, int to) {}

  private final Connection connection;
  private final ParallelRequests lanes;

  Writes(Connection connection, ParallelRequests lanes) {
    this.connection = connection;
    this.lanes = lanes;
  }

  /**
   * Each lane reads its own part of the list, so changes that are made lazily overlap with sending.
   */
  void write(TableName name, List<RowChange> changes, long stamp) {
    int even = IntMath.divide(changes.size(), PLAIN_LANES, RoundingMode.CEILING);
    Queue<RowChange> found = new ConcurrentLinkedQueue<>();
    lanes.forEach(
        Lists.partition(
            changes, Ints.constrainToRange(even, LEAST_PLAIN_ROWS, PLAIN_ROWS_PER_REQUEST)),
        PLAIN_LANES,
        part -> writePlain(name, part, stamp, found::add));
    List<RowChange> mixed = List.copyOf(found);
    lanes.forEach(
        syncRequests(mixed),
        SYNC_LANES,
        request ->
            send(
                name,
                mixed.subList(request.from(), request.to()),
                change -> action(change, stamp)));
  }

  private void writePlain(
      TableName name, List<RowChange> changes, long stamp, Consumer<RowChange> mixed) {
    List<RowChange> plain = new ArrayList<>(changes.size());
    for (RowChange change : changes) {
      if (change.puts().isEmpty() != change.deletes().isEmpty()) {
        plain.add(change);
      } else if (!change.puts().isEmpty()) {
        mixed.accept(change);
      }
    }
    for (Request request : requests(plain, plain.size())) {
      send(name, plain.subList(request.from(), request.to()), change -> action(change, stamp));
    }
  }

  boolean[] writeIf(TableName name, List<ConditionalChange> changes, long stamp) {
    boolean[] applied = new boolean[changes.size()];
    lanes.forEach(
        syncRequests(Lists.transform(changes, ConditionalChange::change)),
        SYNC_LANES,
        request -> {
          Object[] results =
              send(
                  name,
                  changes.subList(request.from(), request.to()),
                  change -> conditional(change, stamp));
          for (int i = 0; i < results.length; i++) {
            applied[request.from() + i] = ((CheckAndMutateResult) results[i]).isSuccess();
          }
        });
    return applied;
  }

  private interface Translation<T> {
    Row apply(T change) throws IOException;
  }

  private <T> Object[] send(TableName name, List<T> changes, Translation<T> translation) {
    return HBaseErrors.writing(
        name,
        () -> {
          List<Row> actions = new ArrayList<>(changes.size());
          for (T change : changes) {
            actions.add(translation.apply(change));
          }
          Object[] results = new Object[actions.size()];
          try (Table table = connection.getTable(name)) {
            // A lone action is quicker on its own call than as a batch.
            if (actions.size() == 1 && actions.get(0) instanceof Put put) {
              table.put(put);
            } else if (actions.size() == 1 && actions.get(0) instanceof CheckAndMutate check) {
              results[0] = table.checkAndMutate(check);
            } else {
              table.batch(actions, results);
            }
          }
          return results;
        });
  }

  private static List<Request> syncRequests(List<RowChange> changes) {
    int even = IntMath.divide(changes.size(), SYNC_LANES, RoundingMode.CEILING);
    return requests(changes, Math.min(even, SYNC_ROWS_PER_REQUEST));
  }

  private static List<Request> requests(List<RowChange> changes, int maxRows) {
    List<Request> requests = new ArrayList<>();
    int from = 0;
    long bytes = 0;
    for (int to = 1; to <= changes.size(); to++) {
      RowChange change = changes.get(to - 1);
      for (Cell cell : Iterables.concat(change.puts(), change.deletes())) {
        bytes += change.key().length + cell.qualifier().length;
        bytes += cell.value().length + BYTES_PER_CELL;
      }
      if (to == changes.size() || to - from == maxRows || bytes >= BYTES_PER_REQUEST) {
        requests.add(new Request(from, to));
        from = to;
        bytes = 0;
      }
    }
    return requests;
  }

  private static Row conditional(ConditionalChange change, long stamp) throws IOException {
    CheckAndMutate.Builder check = CheckAndMutate.newBuilder(change.change().key());
    byte[] family = change.family().getBytes(UTF_8);
    byte[] qualifier = change.qualifier().getBytes(UTF_8);
    if (change.expected().length == 0) {
      check.ifNotExists(family, qualifier);
    } else {
      check.ifEquals(family, qualifier, change.expected());
    }
    Row action = action(change.change(), stamp);
    if (action instanceof Put put) {
      return check.build(put);
    }
    return action instanceof Delete delete
        ? check.build(delete)
        : check.build((RowMutations) action);
  }

  /** Never makes a delete without columns, which would take the whole row. */
  private static Row action(RowChange change, long stamp) throws IOException {
    Put put = new Put(change.key()).setDurability(Durability.FSYNC_WAL);
    for (Cell cell : change.puts()) {
      long time = cell.timestamp() == Cell.SERVER_TIME ? stamp : cell.timestamp();
      put.addColumn(cell.family().getBytes(UTF_8), cell.qualifier(), time, cell.value());
    }
    if (change.deletes().isEmpty()) {
      return put;
    }
    Delete delete = new Delete(change.key()).setDurability(Durability.FSYNC_WAL);
    for (Cell cell : change.deletes()) {
      byte[] family = cell.family().getBytes(UTF_8);
      if (change.withOlder()) {
        delete.addColumns(family, cell.qualifier(), cell.timestamp());
      } else {
        delete.addColumn(family, cell.qualifier(), cell.timestamp());
      }
    }
    return put.isEmpty() ? delete : RowMutations.of(List.<Mutation>of(delete, put));
  }
}

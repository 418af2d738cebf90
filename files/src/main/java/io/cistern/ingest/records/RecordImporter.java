package io.cistern.ingest.records;

import com.google.common.collect.ImmutableMap;
import io.cistern.CisternException;
import io.cistern.container.Store;
import io.cistern.ingest.ImportListener;
import io.cistern.ingest.ImportLog;
import io.cistern.ingest.ImportOptions;
import io.cistern.ingest.ImportResult;
import io.cistern.ingest.Rejection;
import io.cistern.ingest.WatchedInput;
import io.cistern.ingest.stage.ImportReport;
import io.cistern.table.FileFault;
import io.cistern.table.Input;
import io.cistern.table.TableReader;
import io.cistern.table.TableRow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Imports a file of keyed records, such as accounts. Columns that the file lacks keep their stored
 * values, and a row that changes nothing is not written. Of the {@link ImportOptions} it uses the
 * table, the decimal mark, the date order and the preview.
 */
public final class RecordImporter<R> {

  private static final int PAGE = 10_000;

  private final RecordKind<R> kind;

  public RecordImporter(RecordKind<R> kind) {
    this.kind = kind;
  }

  /**
   * Imports a file, and records that in the {@link ImportLog}.
   *
   * @param store where the rows go; if empty, this is a dry run
   * @throws UnreadableFileException if the file as a whole is at fault; nothing has been written
   */
  public ImportResult run(
      Input file, ImportOptions options, Optional<Store> store, ImportListener listener) {
    WatchedInput input = new WatchedInput(file, share -> {});
    RecordNormalizer normalizer;
    String sha256;
    try (TableReader table = TableReader.open(input, options.table(), List.of(kind.key()))) {
      normalizer = new RecordNormalizer(table, kind, options);
      sha256 = input.sha256();
    } catch (IOException e) {
      throw FileFault.naming(file.name(), e);
    }
    try (TableReader table = TableReader.open(file, options.table(), List.of(kind.key()))) {
      String id = UUID.randomUUID().toString();
      Optional<ImportLog> log = store.map(ImportLog::new);
      log.ifPresent(open -> open.beginRecords(id, file.location(), sha256, table.format()));
      listener.accepted(sha256, table.format());
      ImportResult result =
          new Pass(normalizer, options.previewRows(), store, listener).read(table, sha256);
      log.ifPresent(open -> open.finish(id, result));
      return result;
    }
  }

  /** The second reading, which stores rows a page at a time, and those that share a key last. */
  private final class Pass {
    private final RecordNormalizer normalizer;
    private final int previewRows;
    private final Optional<Store> store;
    private final ImportListener listener;
    private final List<R> page = new ArrayList<>();
    private final Map<String, List<TableRow>> shared = new LinkedHashMap<>();
    private final List<Map<String, @Nullable Object>> firstRows = new ArrayList<>();
    private long read;
    private long stored;
    private long rejected;

    Pass(
        RecordNormalizer normalizer,
        int previewRows,
        Optional<Store> store,
        ImportListener listener) {
      this.normalizer = normalizer;
      this.previewRows = previewRows;
      this.store = store;
      this.listener = listener;
    }

    ImportResult read(TableReader table, String sha256) {
      while (table.hasNext()) {
        TableRow row = table.next();
        read++;
        if (normalizer.mayShareKey(row)) {
          shared.computeIfAbsent(normalizer.keyOf(row), key -> new ArrayList<>()).add(row);
        } else {
          take(List.of(row));
        }
      }
      shared.values().forEach(this::take);
      flush(1);
      List<String> notes = new ArrayList<>(table.notes());
      if (!normalizer.unknown().isEmpty()) {
        notes.add(
            "These columns have no meaning here, and are not stored: "
                + FileFault.quoteAll(normalizer.unknown())
                + ".");
      }
      table.footer().stream()
          .limit(1)
          .forEach(row -> notes.add(ImportReport.footerNote(row.line(), row.source())));
      Map<String, String> understanding =
          ImmutableMap.of(
              "format", table.format(), "columns", String.join(", ", normalizer.columns()));
      return new ImportResult(
          sha256,
          understanding,
          0,
          read,
          stored,
          read - stored - rejected,
          rejected,
          notes,
          firstRows);
    }

    /** Takes all the rows of one key or none, since a part of them would give a wrong bill. */
    private void take(List<TableRow> rows) {
      List<R> records = new ArrayList<>();
      List<Map<String, @Nullable Object>> shown = new ArrayList<>();
      NavigableMap<Long, String> faults = new TreeMap<>();
      for (TableRow row : rows) {
        try {
          Map<String, String> fields = normalizer.fields(row);
          kind.combine(records, kind.parse(fields));
          shown.add(Collections.unmodifiableMap(fields));
        } catch (CisternException e) {
          faults.put(row.line(), String.valueOf(e.getMessage()));
        }
      }
      if (faults.isEmpty()) {
        shown.stream().limit(Math.max(0, previewRows - firstRows.size())).forEach(firstRows::add);
        page.addAll(records);
        flush(PAGE);
        return;
      }
      String sibling =
          "line " + faults.firstKey() + " has the same " + kind.key() + ", and is rejected";
      rows.forEach(
          row ->
              listener.rejected(
                  new Rejection(
                      row.line(), faults.getOrDefault(row.line(), sibling), row.source())));
      rejected += rows.size();
    }

    private void flush(int atLeast) {
      if (page.size() >= atLeast) {
        stored +=
            store.map(open -> kind.store(open, page, normalizer.columns())).orElse(page.size());
        page.clear();
      }
    }
  }
}

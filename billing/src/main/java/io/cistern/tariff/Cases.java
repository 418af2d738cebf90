package io.cistern.tariff;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import io.cistern.CisternException;
import io.cistern.Cursor;
import io.cistern.formula.Rational;
import io.cistern.table.TableReader;
import io.cistern.table.TableRow;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Prices the rows of a table of {@code tariff}, {@code class}, {@code usage} and attributes, each
 * for one normal period. A tariff is a path, relative to the table. Needs no store.
 */
public final class Cases implements Cursor<Cases.Priced> {
  private static final List<String> INPUTS = List.of("tariff", "class", "usage");
  private static final List<String> RESULTS = List.of("amount", "error");
  private static final int CACHED_TARIFFS = 1000;
  private static final Pattern GROUPED = Pattern.compile("\\d{1,3}(,\\d{3}){1,6}\\.\\d+");
  private static final Pattern DECIMAL_COMMA =
      Pattern.compile("(?![1-9]\\d{0,2},\\d{3}$)\\d+,\\d+");

  /** A row's cells as given, with its unrounded amount or the reason why it has none. */
  public record Priced(List<String> cells, Optional<Rational> amount, Optional<String> error) {}

  private final Path file;
  private final TableReader table;
  private final List<String> keys;
  private final LoadingCache<String, Supplier<Tariff>> tariffs =
      CacheBuilder.newBuilder().maximumSize(CACHED_TARIFFS).build(CacheLoader.from(this::load));

  private Cases(Path file, TableReader table) {
    this.file = file;
    this.table = table;
    this.keys = table.columns().stream().filter(key -> !RESULTS.contains(key)).toList();
  }

  public static Cases open(Path file) {
    return new Cases(file, TableReader.openWithAlikeNames(file, INPUTS));
  }

  /** Returns the names of the cells, and then {@code amount} and {@code error}. */
  public List<String> columns() {
    Stream<String> given = keys.stream().map(key -> INPUTS.contains(key) ? key : table.nameOf(key));
    return Stream.concat(given, RESULTS.stream()).toList();
  }

  @Override
  public boolean hasNext() {
    return table.hasNext();
  }

  @Override
  public Priced next() {
    TableRow row = table.next();
    List<String> cells = keys.stream().map(key -> row.get(key).orElse("")).toList();
    try {
      return new Priced(cells, Optional.of(price(row)), Optional.empty());
    } catch (CisternException e) {
      return new Priced(cells, Optional.empty(), Optional.ofNullable(e.getMessage()));
    }
  }

  private Rational price(TableRow row) {
    if (row.fault().isPresent()) {
      throw refusal(row, row.fault().get());
    }
    String usage = require(row, "usage");
    Rational amount =
        Rational.parse(withPoint(usage))
            .orElseThrow(() -> refusal(row, "the usage '" + usage + "' is no number like 1234.5"));
    Map<String, String> attributes = new HashMap<>();
    row.cells()
        .forEach(
            (key, value) -> {
              if (!value.isEmpty() && !INPUTS.contains(key) && !RESULTS.contains(key)) {
                attributes.putIfAbsent(key, withPoint(value));
                attributes.put(table.nameOf(key), withPoint(value));
              }
            });
    return tariffs
        .getUnchecked(require(row, "tariff"))
        .get()
        .price(require(row, "class"), amount, attributes)
        .amount();
  }

  /**
   * Rewrites a number as a spreadsheet formats it, unless it can be read two ways, as 1,250 can.
   */
  private String withPoint(String cell) {
    if (GROUPED.matcher(cell).matches()) {
      return cell.replace(",", "");
    }
    boolean decimalComma =
        table.delimiter().equals(Optional.of(';')) && DECIMAL_COMMA.matcher(cell).matches();
    return decimalComma ? cell.replace(',', '.') : cell;
  }

  /** A file that is refused is remembered too, or each of its rows would parse it again. */
  private Supplier<Tariff> load(String path) {
    try {
      Tariff tariff = Tariff.read(file.resolveSibling(path));
      return () -> tariff;
    } catch (CisternException | InvalidPathException e) {
      return () -> {
        throw new CisternException(String.valueOf(e.getMessage()), e);
      };
    }
  }

  private String require(TableRow row, String key) {
    return row.get(key).orElseThrow(() -> refusal(row, "it has no " + key));
  }

  private CisternException refusal(TableRow row, String cause) {
    return new CisternException("Cannot read " + file + ", line " + row.line() + ": " + cause);
  }

  @Override
  public void close() {
    table.close();
  }
}

package io.cistern.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.Order;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What core assumes of the storage port. Every implementation extends it. */
public abstract class StorageContract {
  private static final String TABLE = "contract";
  private static final CellQuery ALL = CellQuery.LATEST.withVersions(Integer.MAX_VALUE);

  /** The tests share one table, since making one is slow, and keep apart by this key prefix. */
  private final String prefix = UUID.randomUUID() + "/";

  /** Returns the storage under test: the same one throughout a test. */
  protected abstract Storage storage();

  @BeforeEach
  protected void createTable() {
    storage().createTable(new TableSpec(TABLE, List.of(family("a", 2), family("b", 100))));
  }

  @Test
  protected void tablesAreCreatedOnceAlteredAndDropped() {
    assertThat(storage().describeTable("passing")).isEmpty();
    storage().createTable(new TableSpec("passing", List.of(family("a", 1))));
    storage().createTable(new TableSpec("passing", List.of(family("z", 9))));
    storage().alterTable(new TableSpec("passing", List.of(family("a", 5), family("b", 2))));
    assertThat(storage().describeTable("passing").orElseThrow().families())
        .containsExactly(family("a", 5), family("b", 2));
    storage().dropTable("passing");
    assertThat(storage().describeTable("passing")).isEmpty();
  }

  @Test
  protected void getAnswersEveryKeyInOrder() {
    put("1", cell("a", "q", 1, "one"));
    put("2", cell("a", "q", 1, "two"));
    assertThat(storage().get(TABLE, List.of(key("2"), key("x"), key("1"), key("2")), ALL))
        .extracting(StorageContract::values)
        .containsExactly(List.of("two"), List.of(), List.of("one"), List.of("two"));
    assertThat(storage().get(TABLE, List.of(), ALL)).isEmpty();
  }

  @Test
  protected void cellsComeByFamilyThenQualifierThenNewestFirst() {
    put("r", cell("b", "a", 1, "4"), cell("a", "y", 1, "3"), cell("a", "x", 1, "2"));
    put("r", cell("a", "x", 2, "1"));
    assertThat(read("r", ALL)).containsExactly("1", "2", "3", "4");
    assertThat(read("r", CellQuery.LATEST)).containsExactly("1", "3", "4");
    assertThat(read("r", ALL.inFamilies("b"))).containsExactly("4");
    assertThat(read("r", ALL.withAsOf(1))).containsExactly("2", "3", "4");
    assertThat(read("r", CellQuery.LATEST.withoutValues())).containsExactly("", "", "");
  }

  @Test
  protected void aFamilyCapsVersionsAndEqualTimestampsOverwrite() {
    put("r", cell("a", "q", 1, "1"), cell("a", "q", 2, "2"), cell("a", "q", 3, "3"));
    put("r", cell("a", "q", 3, "again"));
    assertThat(read("r", ALL)).containsExactly("again", "2");
  }

  @Test
  protected void aDeleteTakesOneVersionAndHidesALaterPutOfIt() {
    put("r", cell("b", "q", 1, "1"), cell("b", "q", 2, "2"), cell("b", "q", 3, "3"));
    storage().write(TABLE, List.of(RowChange.delete(key("r"), List.of(cell("b", "q", 2, "")))));
    put("r", cell("b", "q", 2, "hidden"));
    assertThat(read("r", ALL)).containsExactly("3", "1");
  }

  @Test
  protected void erasingTakesOlderVersionsTooAndSparesNewerOnes() {
    put(
        "r",
        cell("b", "q", 1, "1"),
        cell("b", "q", 3, "3"),
        cell("b", "q", 4, "4"),
        cell("b", "r", 1, "other"));
    storage()
        .write(
            TABLE,
            List.of(RowChange.erase(new StoredRow(key("r"), List.of(cell("b", "q", 3, ""))))));
    put("r", cell("b", "q", 2, "hidden"));
    assertThat(read("r", ALL)).containsExactly("4", "other");
  }

  @Test
  protected void oneChangePutsAndDeletes() {
    put("r", cell("b", "old", 1, "old"));
    RowChange change =
        new RowChange(
            key("r"), List.of(cell("b", "new", 1, "new")), List.of(cell("b", "old", 1, "")));
    storage().write(TABLE, List.of(change));
    assertThat(read("r", ALL)).containsExactly("new");
  }

  @Test
  protected void allCellsOfAChangeGetOneStampBetweenTwoSettledTimes() {
    long before = storage().settle();
    put("r", Cell.of("a", "x", new byte[1]), Cell.of("b", "y", new byte[0]));
    List<Cell> cells = storage().get(TABLE, List.of(key("r")), ALL).get(0).cells();
    assertThat(cells).hasSize(2);
    assertThat(cells.get(0).timestamp())
        .isBetween(before + 1, storage().settle())
        .isEqualTo(cells.get(1).timestamp());
  }

  @Test
  protected void aConditionSeesTheNewestValueAndTakesEmptyForAbsent() {
    assertThat(swap("other", "1")).isFalse();
    assertThat(swap("", "1")).isTrue();
    assertThat(swap("", "2")).isFalse();
    assertThat(swap("1", "")).isTrue();
    assertThat(swap("1", "3")).isFalse();
    assertThat(swap("", "4")).isTrue();
    assertThat(read("r", CellQuery.LATEST)).containsExactly("4");
  }

  @Test
  protected void eachConditionalChangeKeepsAVersionOfItsOwnHoweverQuicklyItFollows() {
    for (int i = 1; i <= 20; i++) {
      assertThat(swap(i == 1 ? "" : "" + (i - 1), "" + i)).isTrue();
      assertThat(read("r", ALL)).hasSize(Math.min(i, 2));
    }
  }

  @Test
  protected void conditionalChangesAreJudgedOneByOne() {
    put("2", cell("a", "q", 1, "taken"));
    List<ConditionalChange> changes =
        Stream.of("1", "2", "3").map(row -> conditional(row, "", "mine")).toList();
    assertThat(storage().writeIf(TABLE, changes)).containsExactly(true, false, true);
    assertThat(read("2", ALL)).containsExactly("taken");
  }

  @Test
  protected void scansMergeTheirRangesAndAreHalfOpenBothWays() {
    for (String row : List.of("1", "2", "3", "4", "5", "6", "é")) {
      put(row, cell("a", "q", 1, row));
    }
    RowScan scan =
        RowScan.of(
            List.of(range("5", "ÿ"), range("1", "3"), range("2", "4"), range("9", "0")), ALL);
    assertThat(scan(scan)).containsExactly("1", "2", "3", "5", "6", "é");
    assertThat(scan(scan.withOrder(Order.DESCENDING).withPageRows(2)))
        .containsExactly("é", "6", "5", "3", "2", "1");
    assertThat(scan(scan.withLimit(2))).containsExactly("1", "2");
    assertThat(scan(RowScan.of(List.of(range("2", "4")), ALL).withOrder(Order.DESCENDING)))
        .containsExactly("3", "2");
    assertThat(scan(RowScan.of(List.of(range("2", "2")), ALL))).isEmpty();
    assertThat(scan(RowScan.of(List.of(), ALL))).isEmpty();
  }

  @Test
  protected void cellsAreChosenByAgeAndByHowTheirQualifiersBegin() {
    put(
        "r",
        cell("a", "x1", 1, "1"),
        cell("a", "y1", 2, "2"),
        cell("b", "x2", 3, "3"),
        cell("b", "z", 4, "4"));
    put("s", cell("a", "x1", 1, "old"));

    assertThat(read("r", ALL.withSince(3))).containsExactly("3", "4");
    assertThat(read("r", ALL.withPrefixes(List.of("z", "x")))).containsExactly("1", "3", "4");
    assertThat(
            storage()
                .scan(TABLE, RowScan.of(List.of(range("r", "t")), ALL.withSince(2).rowKeysOnly()))
                .toList())
        .singleElement()
        .satisfies(row -> assertThat(row.cells()).extracting(Cell::name).containsExactly("y1"));
  }

  @Test
  protected void aLargeRowComesWholeOrSaysThatItIsCut() {
    String value = "v".repeat(20_000);
    put(
        "1",
        IntStream.range(0, 400).mapToObj(i -> cell("a", "q" + i, 1, value)).toArray(Cell[]::new));
    put("2", cell("a", "q", 1, "small"));
    CellQuery limited = ALL.withMaxBytes(1_000_000);
    List<RowRange> both = List.of(range("1", "3"));

    for (List<StoredRow> rows :
        List.of(
            storage().get(TABLE, List.of(key("1"), key("2")), limited),
            storage().scan(TABLE, RowScan.of(both, limited)).toList())) {
      assertThat(rows).extracting(StoredRow::cut).containsExactly(true, false);
      assertThat(rows.get(0).cells()).hasSizeBetween(49, 200);
    }
    assertThat(storage().scan(TABLE, RowScan.of(both, ALL).withOrder(Order.DESCENDING)).toList())
        .extracting(row -> row.cells().size())
        .containsExactly(1, 400);
  }

  private boolean swap(String expected, String value) {
    return storage().writeIf(TABLE, List.of(conditional("r", expected, value)))[0];
  }

  private ConditionalChange conditional(String row, String expected, String value) {
    RowChange change = RowChange.put(key(row), List.of(Cell.of("a", "q", value.getBytes(UTF_8))));
    return new ConditionalChange("a", "q", expected.getBytes(UTF_8), change);
  }

  private void put(String row, Cell... cells) {
    storage().write(TABLE, List.of(RowChange.put(key(row), List.of(cells))));
  }

  private List<String> read(String row, CellQuery query) {
    return values(storage().get(TABLE, List.of(key(row)), query).get(0));
  }

  private List<String> scan(RowScan scan) {
    return storage().scan(TABLE, scan).map(row -> values(row).get(0)).toList();
  }

  private RowRange range(String start, String stop) {
    return new RowRange(key(start), key(stop));
  }

  private byte[] key(String row) {
    return (prefix + row).getBytes(UTF_8);
  }

  private static List<String> values(StoredRow row) {
    return row.cells().stream().map(cell -> new String(cell.value(), UTF_8)).toList();
  }

  private static Cell cell(String family, String qualifier, long time, String value) {
    return new Cell(family, qualifier.getBytes(UTF_8), time, value.getBytes(UTF_8));
  }

  private static TableSpec.Family family(String name, int versions) {
    return new TableSpec.Family(name, versions, false);
  }
}

package io.cistern.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cistern.ingest.Imported;
import java.util.List;
import org.junit.jupiter.api.Test;

class TableReaderTest {
  private static List<String> ids(String file) {
    try (TableReader table =
        TableReader.open(Input.of("f", file.getBytes(UTF_8)), TableOptions.DETECT, List.of("id"))) {
      return table.toList().stream().map(row -> row.get("id").orElse("none")).toList();
    }
  }

  @Test
  void titlesCommentsJoinedHeadersAndTheFooterAreNoRows() {
    assertThat(
            ids(
                "Report\n\nID,name\n#1,a\n# a comment\n\ufeffid,Name\n2,b\n\nTotal,2\nPrinted today\n"))
        .containsExactly("#1", "2");
  }

  @Test
  void firstObjectWithoutTheKeyIsStillARow() {
    assertThat(ids("{\"name\":\"a\"}\n{\"id\":\"2\",\"name\":\"b\"}\n"))
        .containsExactly("none", "2");
  }

  @Test
  void secondTableThatSharesOnlyTheKeyIsRefusedInRecordsAndInReadings() {
    assertThatThrownBy(() -> ids("id,name\n1,a\nid,street\n2,b\n"))
        .hasMessageContaining("a second table");
    assertThatThrownBy(
            () ->
                Imported.of(
                    "time,liters\n2026-03-13,1\ntime,psi\n2026-03-14,60\n",
                    Imported.utc().sensor("m")))
        .hasMessageContaining("a second table");
  }

  @Test
  void customersThatLookLikeACommentOrATotalAreRows() {
    assertThat(ids("name,id,meter\n# 4 Mill Lane,1,a\n# checked by us\nTotal Fitness Ltd,2,b\n"))
        .containsExactly("1", "2");
    assertThat(
            ids(
                "id,name,meter\n# 4,x,a\n# checked, and right\nTotal Fitness Ltd,,7\nTotal accounts,2,\n"))
        .containsExactly("# 4", "Total Fitness Ltd");
    assertThat(ids("name,id,meter\nAnn,1,a\nTotal for the north,,1\n")).containsExactly("1");
  }
}

package io.cistern.internal.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Schema;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BindingTest {
  private static Schema texts(String... names) {
    return new Schema(Stream.of(names).map(name -> Column.of(name, ColumnType.STRING)).toList(), 1);
  }

  private static ContainerInfo stored(String... names) {
    return ContainerInfo.collection("C", texts(names));
  }

  @Test
  void anExactNameWinsOverOneThatOnlyLacksUnderscores() {
    assertThat(
            Binding.inStoredNames(
                texts("accountId", "ab", "A_B", "extra"), stored("account_id", "a_b")))
        .isEqualTo(texts("account_id", "ab", "a_b", "extra"));
    assertThat(Binding.of(texts("ID", "z"), stored("id", "y", "z")).storedIndex(1)).isEqualTo(2);
  }

  @Test
  void conflictsNameTheContainerAndTheColumn() {
    assertThatThrownBy(() -> Binding.of(texts("id", "abc"), stored("id", "a_bc", "ab_c")))
        .hasMessage("Cannot use the STRING column 'abc' with C: it could mean 'a_bc' or 'ab_c'");
    assertThatThrownBy(() -> Binding.of(texts("id", "x"), stored("id")))
        .hasMessage("Cannot use the STRING column 'x' with C: its columns are (id STRING)");
    assertThatThrownBy(() -> Binding.of(texts("x", "id"), stored("id", "x")))
        .hasMessage("Cannot use the key (x STRING) with C: its key is (id STRING)");
    assertThatThrownBy(
            () -> Binding.of(Schema.keyed(Column.of("id", ColumnType.INT)), stored("id")))
        .hasMessage("Cannot use the INT column 'id' with C: it is stored as STRING");
  }
}

package io.cistern.faults.continuous;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cistern.faults.continuous.Model.Address;
import io.cistern.faults.continuous.Model.Window;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The continuous check is worth only as much as its model is strict. */
class ModelTest {
  private static final Address A = new Address("a", Instant.EPOCH);
  private static final Address B = new Address("b", Instant.EPOCH);
  private static final Address STRAY = new Address("c", Instant.EPOCH);

  private final Model model = new Model();

  @BeforeEach
  void write() {
    for (List<Address> keys : List.of(List.of(A, B), List.of(A), List.of(B), List.of(B))) {
      model.begin(keys);
      model.acknowledge();
    }
  }

  @Test
  void aScanMayNotLoseUndoInventOrForeseeAWrite() {
    Window window = new Window(2, 3);
    model.checkScan(Map.of(A, 2, B, 1), window, key -> true);
    model.checkScan(Map.of(A, 2, B, 3), window, key -> true);
    for (Map<Address, Integer> wrong :
        List.of(
            Map.of(A, 2),
            Map.of(A, 1, B, 1),
            Map.of(A, 3, B, 3),
            Map.of(A, 2, B, 4),
            Map.of(A, 2, B, 1, STRAY, 1))) {
      assertThatThrownBy(() -> model.checkScan(wrong, window, key -> true))
          .hasMessageContaining("reads as write");
    }
  }

  @Test
  void aSnapshotMayNotMixTwoMoments() {
    Window window = new Window(1, 4);
    model.checkScan(Map.of(A, 1, B, 3), window, key -> true);
    model.checkSnapshot(Map.of(A, 2, B, 3), window);
    assertThatThrownBy(() -> model.checkSnapshot(Map.of(A, 1, B, 3), window))
        .hasMessageContaining("reads as write 1");
  }

  @Test
  void aHistoryMayNotSkipRepeatOrReorderAVersion() {
    Window window = new Window(3, 4);
    model.checkHistory(B, List.of(1, 3), window);
    for (List<Integer> wrong : List.of(List.of(1, 4), List.of(1, 3, 1), List.of(1, 4, 3))) {
      assertThatThrownBy(() -> model.checkHistory(B, wrong, window))
          .hasMessageContaining("the history of");
    }
  }
}

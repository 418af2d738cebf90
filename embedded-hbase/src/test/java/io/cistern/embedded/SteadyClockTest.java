package io.cistern.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.hadoop.hbase.util.EnvironmentEdgeManager;
import org.apache.hadoop.hbase.util.ManualEnvironmentEdge;
import org.junit.jupiter.api.Test;

class SteadyClockTest {
  @Test
  void itFollowsTheMachineForwardButNeverBack() {
    ManualEnvironmentEdge machine = new ManualEnvironmentEdge();
    machine.setValue(1_000_000_000);
    EnvironmentEdgeManager.injectEdge(machine);
    try (SteadyClock clock = SteadyClock.install(2_000_000_000)) {
      assertThat(EnvironmentEdgeManager.currentTime()).isGreaterThanOrEqualTo(2_000_000_000);

      machine.setValue(3_000_000_000L);
      assertThat(clock.currentTime()).isEqualTo(3_000_000_000L);

      machine.setValue(1_000_000_000);
      assertThat(clock.currentTime()).isGreaterThanOrEqualTo(3_000_000_000L);
    } finally {
      EnvironmentEdgeManager.reset();
    }
  }
}

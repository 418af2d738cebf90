package io.cistern.server;

import static io.cistern.server.Client.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Futures;
import io.cistern.container.Store;
import io.cistern.hbase.HBaseStorage;
import io.cistern.testing.SharedCluster;
import io.cistern.testing.Tripwire;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletionService;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Collectors drop their readings on any 4xx, so trouble in HBase must never give one. */
@Timeout(300)
class StoreTroubleTest {
  private static final String LINE = "w,sensor=m1 liters=1 1\n";
  private static final String QUERY = "SELECT * FROM READING_m1";

  @Test
  void aStalledDisabledOrMissingTableGives503() throws Exception {
    try (Store store = SharedCluster.newStore();
        Server server = Client.serve(store)) {
      Client client = Client.of(server);
      Admin admin = SharedCluster.hbase().getAdmin();
      TableName series = store.unwrap(HBaseStorage.class).tableName("series");
      Tripwire.install(admin, series);
      client.store("/write", LINE);

      assertWritesPastTheLimitGet503(client, series);

      admin.disableTable(series);
      assertUnavailable(client, "it is disabled");
      admin.deleteTable(series);
      assertUnavailable(client, "it does not exist");
    }
  }

  private static void assertWritesPastTheLimitGet503(Client client, TableName series)
      throws InterruptedException {
    CountDownLatch stall = new CountDownLatch(1);
    Tripwire.stall(series, stall);
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      CompletionService<HttpResponse<String>> answers = new ExecutorCompletionService<>(threads);
      for (int writer = 0; writer <= 256; writer++) {
        answers.submit(() -> client.post("/write", LINE));
      }
      assertFails(Futures.getUnchecked(answers.take()), 503, "256 requests");
      stall.countDown();
      for (int writer = 0; writer < 256; writer++) {
        assertThat(Futures.getUnchecked(answers.take()).statusCode()).isEqualTo(204);
      }
    } finally {
      stall.countDown();
      threads.shutdown();
    }
  }

  private static void assertUnavailable(Client client, String cause) {
    assertFails(client.post("/write", LINE), 503, cause);
    assertFails(client.post("/api/query", QUERY), 503, cause);
    assertFails(client.get("/api/containers/READING_m1/datapoints?column=liters"), 503, cause);
    assertFails(client.get("/health"), 503, "Cannot reach the store");
  }
}

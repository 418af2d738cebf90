package io.cistern.server.push;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import io.cistern.CisternException;
import io.cistern.UnavailableException;
import io.cistern.container.SeriesWrite;
import io.cistern.internal.series.FeedWrite;
import io.cistern.town.Town;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class GroupCommitTest {
  private static final Town TOWN = Town.of(100, 1, 1);

  @Test
  @Timeout(60)
  void writersThatArriveDuringACommitShareTheNextAndNoneReturnsEarly() throws Exception {
    CountDownLatch disk = new CountDownLatch(1);
    Semaphore begun = new Semaphore(0);
    List<Integer> sizes = new CopyOnWriteArrayList<>();
    ExecutorService writers = Executors.newCachedThreadPool();
    List<Future<?>> acknowledged = new ArrayList<>();
    try (GroupCommit commits =
        committingTo(
            writes -> {
              sizes.add(writes.size());
              begun.release();
              Uninterruptibles.awaitUninterruptibly(disk);
            })) {
      for (int meter = 0; meter < 20; meter++) {
        List<SeriesWrite> writes = List.of(write(meter));
        acknowledged.add(writers.submit(() -> commits.write(writes)));
        if (meter == 0) {
          begun.acquire();
        }
      }
      while (sizes.stream().mapToInt(size -> size).sum() + commits.waiting() < 20) {
        Thread.sleep(5);
      }
      assertThat(acknowledged).noneMatch(Future::isDone);
      disk.countDown();
      for (Future<?> each : acknowledged) {
        each.get();
      }
    } finally {
      writers.shutdown();
    }

    // Once the first is slow, a second begins with those that have come by then.
    assertThat(sizes).startsWith(1).hasSizeBetween(2, 3);
    assertThat(sizes.stream().mapToInt(size -> size).sum()).isEqualTo(20);
  }

  @Test
  @Timeout(60)
  void aWriteDoesNotWaitForTheEndOfASlowCommit() throws Exception {
    CountDownLatch begun = new CountDownLatch(1);
    CountDownLatch disk = new CountDownLatch(1);
    try (GroupCommit commits =
        committingTo(
            writes -> {
              if (writes.size() == 1) {
                begun.countDown();
                Uninterruptibles.awaitUninterruptibly(disk);
              }
            })) {
      Future<?> small = CompletableFuture.runAsync(() -> commits.write(List.of(write(0))));
      begun.await();

      assertThat(commits.write(IntStream.range(0, 100).mapToObj(GroupCommitTest::write).toList()))
          .isEmpty();
      assertThat(small).isNotDone();
      disk.countDown();
      small.get();
    }
  }

  @Test
  void aRefusedWriteDoesNotStopTheOthers() {
    List<SeriesWrite> all = IntStream.range(0, 9).mapToObj(GroupCommitTest::write).toList();
    List<SeriesWrite> stored = new ArrayList<>();
    try (GroupCommit commits =
        committingTo(
            writes -> {
              if (writes.contains(all.get(5))) {
                throw new CisternException("Cannot store text");
              }
              stored.addAll(writes);
            })) {
      assertThat(commits.write(all))
          .containsExactly(new GroupCommit.Refusal(all.get(5), "Cannot store text"));
    }

    assertThat(stored).hasSize(8).doesNotHaveDuplicates().doesNotContain(all.get(5));
  }

  @Test
  void aStoreThatIsDownFailsTheWriteInsteadOfRefusingIt() {
    UnavailableException down = new UnavailableException("Cannot reach it", new IOException());
    try (GroupCommit commits =
        committingTo(
            writes -> {
              throw down;
            })) {
      assertThatThrownBy(() -> commits.write(List.of(write(0), write(1)))).isSameAs(down);
    }
  }

  @Test
  @Timeout(60)
  void aFedWriteHoldsNoThreadAndIsAnsweredOnlyOnceItIsStored() {
    CountDownLatch disk = new CountDownLatch(1);
    FeedWrite outdated = new FeedWrite();
    try (GroupCommit commits =
        new GroupCommit(
            writes -> {},
            writes -> {
              Uninterruptibles.awaitUninterruptibly(disk);
              return writes.stream().filter(write -> !write.equals(outdated)).toList();
            })) {
      CompletableFuture<Boolean> stored = commits.feed(new FeedWrite());
      CompletableFuture<Boolean> leftOut = commits.feed(outdated);
      assertThat(stored).isNotDone();

      disk.countDown();

      assertThat(stored.join()).isTrue();
      assertThat(leftOut.join()).isFalse();
    }
  }

  @Test
  @Timeout(60)
  void aFedWriteFailsWithTheStoreButNotWithARefusal() {
    UnavailableException down = new UnavailableException("Cannot reach it", new IOException());
    Iterator<CisternException> failures =
        List.of(down, new CisternException("Cannot store text")).iterator();
    try (GroupCommit commits =
        new GroupCommit(
            writes -> {},
            writes -> {
              throw failures.next();
            })) {
      assertThatThrownBy(() -> GroupCommit.await(commits.feed(new FeedWrite()))).isSameAs(down);
      assertThat(commits.feed(new FeedWrite()).join()).isFalse();
    }
  }

  private static GroupCommit committingTo(Consumer<List<SeriesWrite>> store) {
    return new GroupCommit(store, writes -> writes);
  }

  private static SeriesWrite write(int meter) {
    return Town.write(meter, TOWN.readings(meter));
  }
}

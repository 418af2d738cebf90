package io.cistern.server.http;

import io.cistern.CisternException;
import io.undertow.connector.PooledByteBuffer;
import io.undertow.server.HttpServerExchange;
import io.undertow.util.WorkerUtils;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.xnio.XnioExecutor;
import org.xnio.channels.StreamSourceChannel;

/**
 * Receives a body on the connection's I/O thread, so that a slow client holds no worker and no
 * place among the requests in flight. It holds only the bytes that it has sent, and loses those
 * when others need the memory.
 */
final class Upload {
  private static final String ACTION = "take so large a body";
  private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);

  /** A body that has been arriving for this long is a slow one. */
  private static final Duration SLOW = Duration.ofSeconds(5);

  private final HttpServerExchange exchange;
  private final StreamSourceChannel channel;
  private final Memory memory;
  private final Memory.Buffer body;
  private final Deadline deadline;
  private final Consumer<byte[]> whenWhole;
  private final long began = System.nanoTime();
  private long lastHeard = began;
  private XnioExecutor.@Nullable Key timer;

  private Upload(
      HttpServerExchange exchange,
      int limit,
      Memory memory,
      Deadline deadline,
      Consumer<byte[]> whenWhole) {
    this.exchange = exchange;
    this.channel = exchange.getRequestChannel();
    this.memory = memory;
    this.body = memory.new Buffer(ACTION, limit);
    this.deadline = deadline;
    this.whenWhole = whenWhole;
  }

  /** Passes the body on once it is whole. Otherwise it frees the memory, and answers the client. */
  static void receive(
      HttpServerExchange exchange,
      int limit,
      Memory memory,
      Deadline deadline,
      Consumer<byte[]> whenWhole) {
    if (exchange.isRequestComplete()) {
      whenWhole.accept(new byte[0]);
    } else if (exchange.getRequestContentLength() > limit) {
      ErrorReplies.send(exchange, tooLarge(limit));
    } else {
      new Upload(exchange, limit, memory, deadline, whenWhole).read();
    }
  }

  static HttpFailure tooLarge(int limit) {
    return HttpFailure.tooLarge(ACTION, limit, "bytes");
  }

  private void read() {
    int count;
    try (PooledByteBuffer pooled = exchange.getConnection().getByteBufferPool().allocate()) {
      ByteBuffer buffer = pooled.getBuffer();
      while ((count = channel.read(buffer.clear())) > 0) {
        byte[] piece = new byte[count];
        buffer.flip().get(piece);
        body.write(piece, 0, count);
        lastHeard = System.nanoTime();
      }
    } catch (IOException e) {
      abandon(new CisternException("Cannot read the body: it broke off", e));
      return;
    } catch (HttpFailure e) {
      fail(e);
      return;
    }
    if (count < 0) {
      stopListening();
      whenWhole.accept(body.toByteArray());
    } else if (timer == null) {
      checkLater();
      channel.getReadSetter().set(readable -> read());
      channel.resumeReads();
    }
  }

  private void checkLater() {
    timer =
        WorkerUtils.executeAfter(
            exchange.getIoThread(), this::check, CHECK_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
  }

  private void check() {
    long now = System.nanoTime();
    if (deadline.hasPassed()) {
      abandon(deadline.failure());
    } else if (now - lastHeard > Limits.SILENCE.toNanos() || !exchange.getConnection().isOpen()) {
      abandon(new HttpFailure(503, "Cannot read the body: it broke off"));
    } else if (now - began > SLOW.toNanos() && memory.isShort()) {
      abandon(new HttpFailure(503, "Cannot wait for so slow a body now: try again shortly"));
    } else {
      checkLater();
    }
  }

  private void abandon(CisternException failure) {
    exchange.setPersistent(false);
    fail(failure);
  }

  private void fail(CisternException failure) {
    stopListening();
    memory.close();
    ErrorReplies.send(exchange, failure);
  }

  private void stopListening() {
    if (timer != null) {
      timer.remove();
      channel.suspendReads();
      channel.getReadSetter().set(null);
    }
  }
}

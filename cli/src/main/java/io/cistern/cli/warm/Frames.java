package io.cistern.cli.warm;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** The messages between a client and a warm process: a kind, a length and that many bytes. */
final class Frames implements Closeable {
  /** What a message is. Each one about a stream is answered by one of its own kind. */
  enum Kind {
    /** From the client: its context, arguments and environment. */
    CALL,
    /** The warm process has taken the call. If it hangs up instead, it has done nothing. */
    TAKEN,
    /**
     * Asks for standard input. The answer is a byte that is 0 and then some input, or 1 and an
     * error.
     */
    IN,
    /** Bytes for standard output, or none to close it. The answer is an error, or empty. */
    OUT,
    /** The same for standard error. */
    ERR,
    /** The command has ended, with this status. */
    EXIT
  }

  record Frame(Kind kind, byte[] bytes) {}

  private static final int HEAD_BYTES = 1 + Integer.BYTES;

  private final SocketChannel channel;

  Frames(SocketChannel channel) {
    this.channel = channel;
  }

  /** Sends a message, from any thread. */
  @SuppressWarnings("EnumOrdinal") // both ends are of one build
  synchronized void send(Kind kind, byte[] bytes) throws IOException {
    ByteBuffer frame = ByteBuffer.allocate(HEAD_BYTES + bytes.length);
    frame.put((byte) kind.ordinal()).putInt(bytes.length).put(bytes).flip();
    // An interrupted thread would close the channel.
    boolean interrupted = Thread.interrupted();
    while (frame.hasRemaining()) {
      channel.write(frame);
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Waits for a message. The JDK's streams on a channel would block {@link #send} meanwhile. */
  Frame receive() throws IOException {
    ByteBuffer head = read(HEAD_BYTES);
    return new Frame(Kind.values()[head.get(0)], read(head.getInt(1)).array());
  }

  private ByteBuffer read(int length) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    while (bytes.hasRemaining()) {
      if (channel.read(bytes) < 0) {
        throw new EOFException();
      }
    }
    return bytes;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}

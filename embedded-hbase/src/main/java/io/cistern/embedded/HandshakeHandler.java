package io.cistern.embedded;

import io.cistern.access.Handshake;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.hbase.ipc.FatalConnectionException;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RPCProtos.ExceptionResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RPCProtos.ResponseHeader;
import org.apache.hbase.thirdparty.io.netty.buffer.ByteBuf;
import org.apache.hbase.thirdparty.io.netty.buffer.ByteBufUtil;
import org.apache.hbase.thirdparty.io.netty.buffer.Unpooled;
import org.apache.hbase.thirdparty.io.netty.channel.ChannelFutureListener;
import org.apache.hbase.thirdparty.io.netty.channel.ChannelHandlerContext;
import org.apache.hbase.thirdparty.io.netty.handler.codec.ByteToMessageDecoder;
import org.jspecify.annotations.Nullable;

/** The server's part of the {@link Handshake}. It leaves the pipeline once the client is known. */
@SuppressWarnings("FutureReturnValueIgnored") // the listeners close the connection on a failure
public final class HandshakeHandler extends ByteToMessageDecoder {
  private static final String REFUSAL =
      "This is an embedded Cistern store, which only its owner may use: through the cistern"
          + " command, 'cistern hbase-shell' or the Java API";

  private final Path keyFile;
  private @Nullable Handshake handshake;
  private boolean refused;

  public HandshakeHandler(Path keyFile) {
    this.keyFile = keyFile;
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out)
      throws IOException {
    if (refused) {
      in.skipBytes(in.readableBytes());
    } else if (handshake == null) {
      readGreeting(context, in);
    } else if (in.readableBytes() >= Handshake.BYTES) {
      if (handshake.accepts(ByteBufUtil.getBytes(in.readSlice(Handshake.BYTES)))) {
        // Netty hands the bytes that follow to HBase's first handler.
        context.pipeline().remove(this);
      } else {
        refuse(context);
      }
    }
  }

  private void readGreeting(ChannelHandlerContext context, ByteBuf in) throws IOException {
    int length = Math.min(in.readableBytes(), Handshake.GREETING_BYTES);
    byte[] greeting = ByteBufUtil.getBytes(in, in.readerIndex(), length);
    if (!Handshake.mayBeGreeting(greeting)) {
      refuse(context);
    } else if (length == Handshake.GREETING_BYTES) {
      in.skipBytes(length);
      int port = ((InetSocketAddress) context.channel().localAddress()).getPort();
      handshake = Handshake.asServer(keyFile, port, greeting);
      context
          .writeAndFlush(Unpooled.wrappedBuffer(handshake.reply()))
          .addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
    }
  }

  /** Answers in HBase's protocol, so that a stock client can show the reason. */
  private void refuse(ChannelHandlerContext context) throws IOException {
    refused = true;
    ByteArrayOutputStream header = new ByteArrayOutputStream();
    ResponseHeader.newBuilder()
        .setCallId(-1)
        .setException(
            ExceptionResponse.newBuilder()
                .setExceptionClassName(FatalConnectionException.class.getName())
                .setStackTrace(REFUSAL)
                .setDoNotRetry(true))
        .build()
        .writeDelimitedTo(header);
    context
        .writeAndFlush(Unpooled.buffer().writeInt(header.size()).writeBytes(header.toByteArray()))
        .addListener(ChannelFutureListener.CLOSE);
  }

  /** A failure must not take this handler out of the way. */
  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    refused = true;
    context.fireExceptionCaught(cause);
  }
}

package io.cistern.access;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HandshakeTest {
  private static final int PORT = 4711;

  private final ByteArrayOutputStream sent = new ByteArrayOutputStream();
  private Path key;
  private Handshake server;

  @BeforeEach
  void writeKey(@TempDir Path folder) throws IOException {
    key = Files.write(folder.resolve("key"), Handshake.random());
  }

  @Test
  void aProofIsTheHmacOfTheRoleThePortAndBothNonces() throws Exception {
    byte[] nonce = Handshake.random();
    byte[] greeting = ByteBuffer.allocate(40).put("Cistern1".getBytes(US_ASCII)).put(nonce).array();
    Handshake handshake = Handshake.asServer(key, PORT, greeting);
    byte[] reply = handshake.reply();
    Mac hmac = Mac.getInstance("HmacSHA256");
    hmac.init(new SecretKeySpec(Files.readAllBytes(key), "HmacSHA256"));
    ByteBuffer message =
        ByteBuffer.allocate(69).put((byte) 'S').putInt(PORT).put(nonce).put(reply, 0, 32);

    byte[] serverProof = Arrays.copyOfRange(reply, 32, 64);
    assertThat(serverProof).isEqualTo(hmac.doFinal(message.array()));
    assertThat(handshake.accepts(hmac.doFinal(message.put(0, (byte) 'C').array()))).isTrue();
    assertThat(handshake.accepts(serverProof)).isFalse();
  }

  @Test
  void aProofServesOnlyOnce() throws IOException {
    Handshake.asClient(key, PORT, serverWith(key, PORT), sent);
    byte[] proof = Arrays.copyOfRange(sent.toByteArray(), Handshake.GREETING_BYTES, sent.size());
    assertThat(server.accepts(proof)).isTrue();
    assertThat(Handshake.asServer(key, PORT, sent.toByteArray()).accepts(proof)).isFalse();
  }

  @Test
  void aClientGivesNoProofToAServerWithAnotherKey() throws IOException {
    Path other = Files.write(key.resolveSibling("other"), Handshake.random());
    assertThatIOException()
        .isThrownBy(() -> Handshake.asClient(key, PORT, serverWith(other, PORT), sent))
        .withMessageContaining("another one has its port");
    assertThat(sent.size()).isEqualTo(Handshake.GREETING_BYTES);
  }

  @Test
  void aClientGivesNoProofThroughAnotherPort() {
    assertThatIOException()
        .isThrownBy(() -> Handshake.asClient(key, PORT, serverWith(key, PORT + 1), sent));
    assertThat(sent.size()).isEqualTo(Handshake.GREETING_BYTES);
  }

  private InputStream serverWith(Path serverKey, int port) {
    return new InputStream() {
      private InputStream reply;

      @Override
      public int read() throws IOException {
        return reply().read();
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        return reply().read(bytes, offset, length);
      }

      private InputStream reply() throws IOException {
        if (reply == null) {
          server = Handshake.asServer(serverKey, port, sent.toByteArray());
          reply = new ByteArrayInputStream(server.reply());
        }
        return reply;
      }
    };
  }
}

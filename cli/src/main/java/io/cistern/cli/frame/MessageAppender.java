package io.cistern.cli.frame;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import org.apache.log4j.WriterAppender;

/** Logs to the process's real standard error, since {@link System#err} leads to the log file. */
public final class MessageAppender extends WriterAppender {
  public MessageAppender() {
    setWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.err), UTF_8));
  }

  @Override
  protected void closeWriter() {
    // The process goes on writing its own messages there.
  }
}

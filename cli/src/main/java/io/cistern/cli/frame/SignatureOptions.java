package io.cistern.cli.frame;

import io.cistern.billing.Signature;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say who decides, and why. Use it as a picocli mixin. */
public final class SignatureOptions {
  @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for the ledger.")
  private String reason = "";

  @Option(names = "--by", paramLabel = "NAME", description = "Who decides (default: your login).")
  private @Nullable String by;

  public Signature signature() {
    return by == null ? Signature.ofThisUser(reason) : new Signature(by, reason);
  }
}

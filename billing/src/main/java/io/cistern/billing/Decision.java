package io.cistern.billing;

import com.google.common.base.Ascii;

/**
 * What an entry of the ledger is.
 *
 * @param target the number of the entry that it approves, discards or cancels; else 0
 */
public record Decision(Kind kind, Signature signature, long target) {
  /** The kinds of entry. The ledger stores a kind by its name in lower case. */
  public enum Kind {
    BILL(true),
    DRAFT(false),
    APPROVE(true),
    DISCARD(false),
    RELEASE(true),
    ADJUST(true),
    CANCEL(true),
    REVERT_IMPORT(false),
    ERASE(false);

    private final boolean issues;

    Kind(boolean issues) {
      this.issues = issues;
    }

    /** Returns whether the bills of such an entry count. */
    public boolean issues() {
      return issues;
    }

    @Override
    public String toString() {
      return Ascii.toLowerCase(name());
    }
  }

  public Decision(Kind kind, Signature signature) {
    this(kind, signature, 0);
  }
}

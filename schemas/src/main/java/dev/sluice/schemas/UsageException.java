package dev.sluice.schemas;

import org.jspecify.annotations.Nullable;

/** The caller's own mistake, such as an unknown option or bad DDL. It never depends on the data. */
public final class UsageException extends SluiceException {
  private static final long serialVersionUID = 1;

  /** The message is shown as it is. */
  public UsageException(String message) {
    super(message);
  }

  /** The message is shown as it is, and must be clear without the cause. */
  public UsageException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}

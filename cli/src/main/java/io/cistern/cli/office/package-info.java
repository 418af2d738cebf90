/** Commands for a billing office's decisions, and for what finance gets. */
package io.cistern.cli.office;

/** Commands that look into containers: queries, listings and the TQL shell. */
package io.cistern.cli.query;

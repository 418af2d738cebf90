/**
 * The API of the store: containers, their schemas and their rows. Start at {@link
 * io.cistern.container.Store}.
 */
package io.cistern.container;

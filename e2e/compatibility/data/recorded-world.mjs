// Loaded into each of the product's processes, so that they find the receiver that a recording names.
import { Socket } from "node:net";

const { recordedPort, presentPort } = JSON.parse(process.env.RECORDED_WORLD);

// Stored URLs hold the port that the receiver had then. Anything may be listening on it now, another run included.
const connect = Socket.prototype.connect;
Socket.prototype.connect = function (...given) {
  // net.connect() hands its arguments over as one array.
  const [options] = given.flat();
  if (Number(options?.port) === recordedPort) options.port = presentPort;
  return connect.apply(this, given);
};

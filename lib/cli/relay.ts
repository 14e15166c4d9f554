export const relay = () => 0;

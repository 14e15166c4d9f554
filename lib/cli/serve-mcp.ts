export const serveMcp = () => 0;

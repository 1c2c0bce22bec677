# Sockets, and functions that a cloud calls.
aliases:
  socket.io.Server(): ['socket.io()', 'socket.io()()', 'socket.io.Server().of()']
  ws.WebSocketServer(): [ws.Server(), ws.WebSocket.Server()]
  aws-lambda.APIGatewayProxyEvent(): 'aws-lambda.APIGateway{Event,ProxyEventV2}()'

sources:
  - name: 'aws-lambda.APIGatewayProxyEvent().{pathParameters,queryStringParameters,headers}'
    container: true
    harmless: [nosql]
  - { name: 'aws-lambda.APIGatewayProxyEvent().{body,rawQueryString}', harmless: [nosql] }

handlers:
  - { call: 'socket.io.Server().on', parameters: ['socket.io.Socket()'], inline: true }
  - { call: 'ws.WebSocketServer().on', parameters: ['ws.WebSocket()', 'http.IncomingMessage()'], inline: true }
  - { call: 'socket.io.Socket().on', unless: { is: [disconnect, disconnecting, error] }, parameters: [untrusted] }
  - { call: 'ws.WebSocket().on', when: { is: message }, parameters: [untrusted] }
  - { type: 'aws-lambda.APIGatewayProxyHandler{,V2}', parameters: ['aws-lambda.APIGatewayProxyEvent()'] }

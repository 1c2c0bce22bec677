parameters:
  - decorator: '@nestjs/common.{Query,Param,Body,Headers,UploadedFile,UploadedFiles,HostParam}'
    is: untrusted
    validatedBy: '@nestjs/common.Parse{Int,Float,Bool,UUID,Enum,Date}Pipe'
  - { decorator: '{@nestjs/graphql.Args,@nestjs/websockets.MessageBody}', is: untrusted }
  - { decorator: '@nestjs/common.{Req,Request}', is: 'express.Request()' }
  - { decorator: '@nestjs/common.{Res,Response}', is: 'express.Response()' }

handlers:
  - { decorator: '@nestjs/common.Redirect', returns: redirect, returnsField: url }
  # Text that a handler returns is sent as HTML.
  - { decorator: '@nestjs/common.{Get,Post,Put,Patch,Delete,All}', returns: xss }

marks:
  - mark: not-html
    call: '@nestjs/common.Header'
    when: { text: '^content-type$' }
    unless: { argument: 1, text: 'html|svg' }
  - { mark: not-html, call: '@nestjs/common.Render' }

aliases:
  axios: '@nestjs/axios.HttpService(){,.axiosRef}'
